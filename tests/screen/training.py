"""Starting a long run from the Train pane, for tests and benchmarks."""


def start_training(screen, threads=""):
    """The default model, for as good as ever."""
    screen.press("F3").act("new run").wait("Protocol")
    screen.press(*["Down"] * 5).type("100000").press("Down").type(str(threads))
    return screen.press("Enter").wait("running")
