from ..steps import Step

STEPS: tuple[Step, ...] = ()
