"""A veil and tags over the map. They are items of the canvas, so no layer, style or project knows of them."""

from qgis.gui import QgsMapCanvas
from qgis.PyQt.QtCore import QPointF, QRectF, Qt
from qgis.PyQt.QtGui import QColor, QPen
from qgis.PyQt.QtWidgets import QGraphicsRectItem, QGraphicsSimpleTextItem

from ...core.base.palette import INK

_FAR = 100_000  # pixels: beyond any screen, also while the map is dragged
_PAD = 3


class Veil(QGraphicsRectItem):
    """Dims every layer. It lies above the drawn map, and below all rubber bands."""

    def __init__(self, canvas: QgsMapCanvas) -> None:
        super().__init__(-_FAR, -_FAR, 2 * _FAR, 2 * _FAR)
        colour = QColor(canvas.canvasColor())
        colour.setAlpha(140)
        self.setBrush(colour)
        self.setPen(QPen(Qt.PenStyle.NoPen))
        self.setZValue(-1)
        canvas.scene().addItem(self)


class Tag(QGraphicsRectItem):
    """Plain text in a box of a ship's colour."""

    def __init__(self, canvas: QgsMapCanvas, colour: str, is_bold: bool = False) -> None:
        super().__init__()
        self.canvas, self.words = canvas, QGraphicsSimpleTextItem(self)
        font = canvas.font()
        font.setBold(is_bold)
        font.setPointSizeF(font.pointSizeF() * (1 if is_bold else 0.9))
        self.words.setFont(font)
        self.words.setBrush(QColor(INK))
        self.words.setPos(_PAD, _PAD / 2)
        self.setBrush(QColor(255, 255, 255, 225))
        self.setPen(QPen(QColor(colour), 2 if is_bold else 1))
        self.setZValue(200 + is_bold)
        canvas.scene().addItem(self)

    def put(self, text: str, pixel: QPointF, side: QPointF, gap: float) -> None:
        """`gap` pixels from `pixel` towards the unit vector `side`, and whole within the map if that point is."""
        self.words.setText(text)
        size = self.words.boundingRect()
        width, height = size.width() + 2 * _PAD, size.height() + _PAD
        self.setRect(0, 0, width, height)
        reach = gap + (abs(side.x()) * width + abs(side.y()) * height) / 2
        corner, view = pixel + side * reach - QPointF(width, height) / 2, QRectF(self.canvas.viewport().rect())
        self.setPos(
            min(max(corner.x(), 1), view.width() - width - 1), min(max(corner.y(), 1), view.height() - height - 1)
        )
        self.setVisible(view.contains(pixel))
