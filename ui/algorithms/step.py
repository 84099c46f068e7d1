"""One Processing algorithm, made from a step's declaration."""

from __future__ import annotations

from html import escape
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingOutputString,
    QgsProcessingOutputVectorLayer,
    QgsProcessingParameterBoolean,
)
from qgis.PyQt.QtCore import pyqtSignal

from ...core.areas import RESULTS, current_results
from ...core.base.errors import UserError
from ...core.base.outcome import Outcome
from ...core.base.steps import Step
from ...core.base.study import Study
from ...core.land.steps import LAND_RESULT
from ..base import engine
from ..base.words import shown, tr
from ..layers import loading
from ..layers.catalogue import LOOKS
from . import ports, settings

LOAD = "LOAD"


class Listener(QgsProcessingFeedback):
    """The dock's feedback. It is also told the whole outcome, whose curves would flood a Processing log."""

    said = pyqtSignal(str)

    def __init__(self) -> None:
        super().__init__(False)
        self.outcome: Outcome | None = None
        self.error = ""

    def setProgressText(self, text: str) -> None:
        self.said.emit(text)

    def reportError(self, error: str, fatalError: bool = False) -> None:
        self.error = self.error or error.strip()


class StepAlgorithm(QgsProcessingAlgorithm):
    def __init__(self, step: Step) -> None:
        super().__init__()
        self.step = step

    def createInstance(self) -> StepAlgorithm:
        return StepAlgorithm(self.step)

    def name(self) -> str:
        return self.step.name

    def displayName(self) -> str:
        return tr(self.step.title)

    def shortDescription(self) -> str:
        return tr(self.step.help)

    def shortHelpString(self) -> str:
        return escape(tr(self.step.help), quote=False)

    def tags(self) -> list[str]:
        return tr("AIS,ship,vessel,maritime,trajectory").split(",")

    def initAlgorithm(self, configuration: dict[str, Any] | None = None) -> None:
        for port in self.step.ports:
            for parameter in ports.parameters(port):
                self.addParameter(parameter)
        for spec in self.step.specs():
            self.addParameter(settings.parameter(spec))
        self.addOutput(QgsProcessingOutputString("SUMMARY", tr("Summary")))
        result = RESULTS.get(self.step.name)
        if result or any(port.kind == "new_study" for port in self.step.ports):
            load = QgsProcessingParameterBoolean(LOAD, tr("Add the results to the map"), True)
            load.setHelp(tr("The result's layers arrive in one group, styled."))
            self.addParameter(load)
        for look in (look for look in LOOKS if look.result is result and not look.is_raster):
            self.addOutput(QgsProcessingOutputVectorLayer(f"{look.name.upper()}_LAYER", tr(look.title)))

    def checkParameterValues(self, parameters: dict[str, Any], context: QgsProcessingContext) -> tuple[bool, str]:
        verdict: tuple[bool, str] = super().checkParameterValues(self._numbered(parameters), context)
        return verdict

    def prepareAlgorithm(
        self, parameters: dict[str, Any], context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> bool:
        self._layers = {port: ports.opened_layer(port, self, parameters, context) for port in self.step.ports}
        return True

    def processAlgorithm(
        self, parameters: dict[str, Any], context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> dict[str, Any]:
        values = self._numbered(parameters)
        try:
            paths = {
                port: ports.paths(port, self._layers.pop(port), self, values, context, feedback)
                for port in self.step.ports
            }
            arguments = [self.step.name]
            for port, found in paths.items():
                arguments += [f"{port.flags[-1]}={path}" if port.flags else str(path) for path in found]
            for spec in self.step.specs():
                arguments += settings.flags(spec, self.parameterDefinition(spec.name.upper()), values, context)
            outcome = engine.run(arguments, feedback)
        except engine.Cancelled:
            return {}
        except UserError as error:
            raise QgsProcessingException(shown(str(error))) from None
        if isinstance(feedback, Listener):
            feedback.outcome = outcome
        _log(outcome, feedback)
        results = {"SUMMARY": " ".join(map(shown, outcome["summary"]))}
        for port, found in paths.items():
            if found and port.kind in ("new_study", "new_file"):
                results[port.name.upper()] = str(found[0])
                results |= self._offer_layers(found[0], self.parameterAsBool(values, LOAD, context), context)
        return results

    def _numbered(self, parameters: dict[str, Any]) -> dict[str, Any]:
        choices = (spec for spec in self.step.specs() if spec.choices and spec.name.upper() in parameters)
        return parameters | {
            spec.name.upper(): settings.choice_numbers(spec, parameters[spec.name.upper()]) for spec in choices
        }

    def _offer_layers(self, output: Path, load: bool, context: QgsProcessingContext) -> dict[str, str]:
        result = RESULTS.get(self.step.name)
        if any(port.kind == "new_study" for port in self.step.ports):
            files = (
                {one: output / one.file for one in (result, LAND_RESULT)} if result else current_results(Study(output))
            )
        else:
            files = {result: output} if result else {}
        offered = {}
        for result, path in files.items():
            for look, source in loading.sources(result, path).items():
                if self.outputDefinition(name := f"{look.name.upper()}_LAYER"):
                    offered[name] = source
                if load and context.project():
                    loading.load_on_completion(look, source, context)
        return offered


def _log(outcome: Outcome, feedback: QgsProcessingFeedback) -> None:
    for sentence in outcome["summary"]:
        feedback.pushInfo(shown(sentence))
    for table in outcome.get("tables", ()):
        rows = [table["columns"], *table["rows"]]
        feedback.pushInfo(
            "\n".join([shown(table["title"]), *(" | ".join(str(shown(cell)) for cell in row) for row in rows)])
        )
