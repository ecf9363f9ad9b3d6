from django.urls import include, path

study_patterns = [
    path("", include("labelling.urls")),
]

urlpatterns = [
    path("studies/<slug:name>/", include(study_patterns)),
    path("", include("studies.urls")),
]
