from assistant.models.run import Run


def note_finished_run(run: Run) -> None:
    """Called in the transaction that ends a run."""


def record_feedback(run: Run, thumb: int) -> None:
    Run.objects.filter(pk=run.pk).update(feedback=thumb)
