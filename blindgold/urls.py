from django.urls import include, path

from blindgold.overview.views import home

STUDY = "studies/<slug:name>/"

urlpatterns = [
    path("", home, name="home"),
    path(STUDY, include("labelling.urls")),
    path(STUDY, include("adjudication.urls")),
    path(STUDY, include("evaluation.urls")),
    path(STUDY, include("evaluation.runs.urls")),
    path(STUDY, include("blindgold.overview.urls")),
    path(STUDY, include("blindgold.creation.urls")),
    path("", include("studies.urls")),
    path("", include("blindgold.setup.urls")),
    path("", include("blindgold.operations.urls")),
    path("", include("blindgold.demo.urls")),
]

handler500 = "blindgold.operations.errors.server_error"
