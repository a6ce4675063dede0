"""The site's kernel runs this first, among the learner's own names. So it leaves none behind."""


def _start() -> None:
    import runpy
    import site

    # By its path, since `import agentcourse` may itself need a package that must be fetched.
    on_demand = f"{site.getsitepackages()[0]}/agentcourse/site/in_browser/on_demand.py"
    runpy.run_path(on_demand)["install"]()
    from agentcourse.site.in_browser.kernel import prepare

    prepare()


_start()
del _start
