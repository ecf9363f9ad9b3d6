from django.urls import path

from blindgold.demo import views

urlpatterns = [
    path("demo/", views.welcome, name="demo"),
    path("demo/<slug:entrance>/", views.enter, name="demo-enter"),
]
