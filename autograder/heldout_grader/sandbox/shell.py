"""An IPython shell that runs cells as JupyterLab would, and collects a bounded amount of output."""

import base64
import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from heldout_grader.analysis.flow import SETUP_MAGICS
from heldout_grader.sandbox.protocol import Limits

FIGURE_DPI = 80
LONGEST_ERROR = 2000


class Transcript:
    """What the current cell has shown."""

    def __init__(self, limits: Limits, shown: bool) -> None:
        self.outputs: list[list[str]] = []
        self.shown = shown
        self.cut = False
        self.passed_over = ""
        self._characters = limits.cell_output_characters
        self._figures = limits.cell_figures

    def add_text(self, kind: str, text: str) -> None:
        kept = text[: self._characters]
        self._characters -= len(kept)
        self.cut |= len(kept) < len(text)
        if kept and kind.startswith("std") and self.outputs and self.outputs[-1][0] == kind:
            self.outputs[-1][1] += kept
        elif kept:
            self.outputs.append([kind, kept])

    def add_rich(self, data: dict[str, Any]) -> None:
        html = data.get("text/html")
        if isinstance(html, str) and len(html) <= self._characters:
            self.add_text("html", html)
        else:
            self.add_text("text", str(data.get("text/markdown") or data.get("text/plain", "")))

    def flush_figures(self) -> None:
        """Show and close the open figures, as the inline backend does."""
        pyplot = sys.modules.get("matplotlib.pyplot")
        if pyplot is None:
            return
        from matplotlib.backends.backend_agg import FigureCanvasAgg

        try:
            waiting = pyplot.get_fignums() if self.shown else []
            self.cut |= len(waiting) > self._figures
            for number in waiting[: self._figures]:
                self._figures -= 1
                image = io.BytesIO()
                figure = pyplot.figure(number)
                figure.set_dpi(FIGURE_DPI)
                # `savefig` would draw everything twice.
                FigureCanvasAgg(figure).print_png(image, pil_kwargs={"compress_level": 3})
                self.outputs.append(["png", base64.b64encode(image.getvalue()).decode()])
        finally:
            pyplot.close("all")


class _Stream(io.TextIOBase):
    def __init__(self, transcript: Transcript, kind: str) -> None:
        self._transcript, self._kind = transcript, kind

    def write(self, text: str) -> int:
        self._transcript.add_text(self._kind, text)
        return len(text)


class _Hook(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def compute_format_data(self, result: Any) -> Any:
        if not Shell.transcript.shown:
            return {}, {}
        return super().compute_format_data(result)  # type: ignore[no-untyped-call]

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        Shell.transcript.add_rich(format_dict)


class _Publisher(DisplayPublisher):
    def publish(self, data: Any, *arguments: Any, **options: Any) -> None:
        Shell.transcript.add_rich(data)

    def clear_output(self, wait: bool = False) -> None:
        pass


def _describe(error: BaseException) -> list[str]:
    return ["error", f"{type(error).__name__}: {error}"[:LONGEST_ERROR]]


class Shell(InteractiveShell):
    transcript = Transcript(Limits(), shown=False)

    @classmethod
    def create(cls, warm_up: str = "") -> "Shell":
        """An empty shell, in a process that has run `warm_up`."""
        config = Config()
        config.HistoryManager.enabled = False
        # IPython formats a traceback for its history even so, which takes longer than most cells.
        config.InteractiveShell.xmode = "Minimal"
        config.DisplayFormatter.active_types = ["text/plain", "text/html", "text/markdown"]
        shell = cls.instance(config=config, displayhook_class=_Hook, display_pub_class=_Publisher)
        for magic in SETUP_MAGICS:
            shell.register_magic_function(lambda line: None, magic_name=magic)
        if warm_up:
            shell.run_and_collect(warm_up, Limits(), shown=True)
            shell.reset()
        return shell

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        """Pass over a magic that only the student's own kernel has, such as `%autosave`."""
        if self.find_magic(magic_name) is None:
            return None
        return super().run_line_magic(magic_name, line, _stack_depth + 1)

    def system(self, command: str) -> None:
        print("Shell commands are not run during grading.")

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        Shell.transcript.passed_over = f"The shell command `{cmd}` was not run."
        return SList() if split else ""

    def ask_exit(self) -> None:
        pass

    # `run_and_collect` reports an error, in one line.
    def showtraceback(self, *arguments: Any, **options: Any) -> None:
        pass

    showsyntaxerror = showindentationerror = showtraceback

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        """Run one statement. Pass over one that needs the student's own packages or files."""
        failed: bool = await super().run_code(code_obj, result, async_=async_)  # type: ignore[no-untyped-call]
        if result is not None and isinstance(result.error_in_exec, ImportError | OSError):
            Shell.transcript.outputs.append(_describe(result.error_in_exec))
            Shell.transcript.passed_over = Shell.transcript.outputs[-1][1]
            result.error_in_exec = None
            return False
        return failed

    def run_and_collect(
        self, code: str, limits: Limits, shown: bool, goes_on: bool = False
    ) -> Transcript:
        Shell.transcript = transcript = Transcript(limits, shown)
        with (
            redirect_stdout(_Stream(transcript, "stdout")),
            redirect_stderr(_Stream(transcript, "stderr")),
        ):
            result = self.run_cell(code, store_history=True)
            error = result.error_before_exec or result.error_in_exec
            try:
                if not goes_on:
                    transcript.flush_figures()
            except Exception as drawing_error:
                error = error or drawing_error
        if error is not None:
            transcript.outputs.append(_describe(error))
        return transcript
