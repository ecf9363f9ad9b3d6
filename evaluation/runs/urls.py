from django.urls import path

from evaluation.runs import views

urlpatterns = [
    path("transcripts/<str:arm>/", views.listing, name="transcripts"),
    path("transcripts/<str:arm>/download/", views.download, name="transcripts-download"),
    path("transcripts/<str:arm>/<uuid:key>/", views.detail, name="transcript"),
]
