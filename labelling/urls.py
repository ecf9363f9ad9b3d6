from django.urls import include, path

from labelling import views

urlpatterns = [
    path("reassign/", views.reassign_cases, name="reassign"),
    path("close/", views.close, name="close"),
    path("", include("labelling.desk.urls")),
]
