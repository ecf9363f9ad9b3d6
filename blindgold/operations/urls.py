from django.urls import path

from blindgold.operations.health import health

urlpatterns = [path("health/", health, name="health")]
