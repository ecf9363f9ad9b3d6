from django.apps import AppConfig


class RunsConfig(AppConfig):
    name = "evaluation.runs"

    def ready(self) -> None:
        from evaluation.runs.findings import run_findings, transcript_url
        from evaluation.sections import Section, register

        register(Section("run", "runs/findings.html", run_findings, transcript_url))
