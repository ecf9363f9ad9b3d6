import io
from uuid import UUID

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from evaluation.arms.causes import CAUSES
from evaluation.runs.models import Run
from evaluation.runs.transcripts import export_transcripts, hearings_of, readable_runs, transcript
from studies.access import membership, user_of
from studies.models import Role


@require_safe
def listing(request: HttpRequest, name: str, arm: str) -> HttpResponse:
    run = _run(request, name, arm)
    gold = _gold(run)
    rows = [
        {"case": hearing.case, "gold": gold[hearing.case_id], **(hearing.outcome or {})}
        for hearing in hearings_of(run).filter(repeat=0)
    ]
    context = {"run": run, "rows": list(map(_in_words, rows)), "runs": readable_runs(run.study)}
    return render(request, "runs/transcripts.html", context)


@require_safe
def detail(request: HttpRequest, name: str, arm: str, key: UUID) -> HttpResponse:
    run = _run(request, name, arm)
    hearings = list(hearings_of(run).filter(case__key=key).prefetch_related("calls"))
    if not hearings:
        raise Http404
    repeats = [_in_words(transcript(hearing)) for hearing in hearings]
    for repeat in repeats:
        repeat["calls"] = [_in_words(call, "cause") for call in repeat["calls"]]
    case = hearings[0].case
    context = {"run": run, "case": case, "gold": _gold(run)[case.pk], "repeats": repeats}
    return render(request, "runs/transcript.html", context)


@require_safe
def download(request: HttpRequest, name: str, arm: str) -> FileResponse:
    run = _run(request, name, arm)
    data, filename = export_transcripts(run, by=user_of(request)), f"{name}-{arm}-transcripts.jsonl"
    return FileResponse(io.BytesIO(data), as_attachment=True, filename=filename, content_type="application/x-ndjson")


def _run(request: HttpRequest, name: str, arm: str) -> Run:
    return get_object_or_404(readable_runs(membership(request, name, Role.ANALYST).study), arm__name=arm)


def _gold(run: Run) -> dict[int, str]:
    return dict(run.study.gold_sets.latest("version").labels.values_list("case", "label"))


def _in_words(row: dict, key: str = "failure") -> dict:
    return row | {key: CAUSES[row[key]].words} if row[key] else row
