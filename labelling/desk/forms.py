from typing import Any

from django import forms

from labelling.models import Difficulty
from studies.forms import TextField, class_choices


class LabelForm(forms.Form):
    label = forms.ChoiceField(
        label="Your answer", widget=forms.RadioSelect, error_messages={"required": "Choose an answer."}
    )
    reason = TextField(label="Reason", rows=4, error_messages={"required": "Give a reason, such as the clause."})
    difficulty = forms.ChoiceField(
        label="How hard was it?",
        choices=Difficulty,
        widget=forms.RadioSelect,
        error_messages={"required": "Say how hard it was."},
    )
    version = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, labels: list[str], *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["label"].choices = class_choices(labels)  # type: ignore[attr-defined]


class PassForm(forms.Form):
    why = TextField(label="Why can you not judge it?", rows=2, help_text="The lead reads this, so give no answer here.")
    version = forms.IntegerField(required=False, widget=forms.HiddenInput(attrs={"id": "id_pass_version"}))
