"""The frame around the panes."""


def test_an_empty_workspace_offers_the_demo(workbench):
    workbench().wait("1 Data", "Ctrl-T opens the demo").quit()
