"""What the tests of plots read from a drawn figure."""

import io

import numpy as np


def labels(ax):
    """Draws the figure, and gives the labels of the axes."""
    ax.figure.set_layout_engine("none")
    ax.figure.savefig(io.BytesIO(), format="raw", dpi=30)
    return ax.get_xlabel(), ax.get_ylabel()


def legend(ax):
    return [text.get_text() for text in ax.get_legend().texts]


def notes(ax):
    return [text.get_text() for text in ax.texts]


def is_white(ax, point):
    ax.figure.canvas.draw()
    across, up = ax.transData.transform(point).astype(int)
    return (np.asarray(ax.figure.canvas.buffer_rgba())[::-1][up, across] == 255).all()


def border_points(ax):
    """The vertices of the borders that `cells` draws on a plane, above all else."""
    borders = [each for each in ax.collections if each.get_zorder() == 3]
    return np.vstack([path.vertices for each in borders for path in each.get_paths()])
