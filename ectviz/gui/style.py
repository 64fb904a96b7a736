"""The theme, as a palette and a style sheet."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QWidget

from ectviz.scene.theme import DARK, LIGHT, Theme


def system_theme() -> Theme:
    return DARK if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT


def apply_theme(window: QWidget, theme: Theme) -> None:
    palette, role = QPalette(QColor(theme.panel), QColor(theme.window)), QPalette.ColorRole
    for roles, colour in (
        ((role.Base, role.Button, role.HighlightedText, role.ToolTipBase), theme.panel),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), theme.text),
        ((role.Highlight, role.Accent), theme.accent),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.muted))
    QGuiApplication.setPalette(palette)
    window.setStyleSheet(f"""
        QLabel[role=heading] {{ font-weight: 600; }}
        QLabel[role=caption] {{ font-weight: 600; padding: 7px 12px;
                                background: {theme.backdrop[1]}; }}
        QLabel[role=caption][failed=true] {{ color: {theme.warning}; }}
        QLabel[role=hint], QStatusBar QLabel {{ color: {theme.muted}; }}
        QStatusBar {{ border-top: 1px solid {theme.line}; }}
        QStatusBar::item {{ border: none; }}
        QSplitter::handle {{ background: {theme.line}; }}
        #panes {{ background: {theme.panel}; }}
        QListWidget {{ border: none; background: transparent; outline: none; }}
        QListWidget::item {{ border-radius: 6px; padding: 2px; }}
        QListWidget::item:hover {{ background: {theme.panel}; }}
        QListWidget::item:selected {{ background: {theme.line}; color: {theme.text}; }}
        QListWidget::item:focus {{ border: 1px solid {theme.accent}; }}
        QTabWidget::pane {{ border: none; border-top: 1px solid {theme.line}; }}
        QTabBar::tab {{ padding: 7px 18px; border: none; border-bottom: 2px solid transparent;
                        color: {theme.muted}; font-weight: 600; }}
        QTabBar::tab:selected {{ color: {theme.accent}; border-bottom-color: {theme.accent}; }}
        QPushButton {{ padding: 4px 10px; border: 1px solid {theme.line}; border-radius: 5px;
                       background: {theme.panel}; }}
        QPushButton:hover, QPushButton:focus {{ border-color: {theme.accent}; }}
        QPushButton:checked {{ background: {theme.accent}; color: {theme.panel}; }}
        QSlider {{ min-height: 18px; }}
        QSlider::groove:horizontal {{ height: 4px; border-radius: 2px; background: {theme.line}; }}
        QSlider::handle:horizontal {{ width: 14px; margin: -5px 0; border-radius: 7px;
                                      background: {theme.accent}; }}
        QSlider::handle:horizontal:focus {{ background: {theme.text}; }}
        QSlider::handle:horizontal:disabled {{ background: {theme.line}; }}
    """)
