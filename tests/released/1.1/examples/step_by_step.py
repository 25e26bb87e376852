"""Trains a network with uat's four basic calls: create, apply, grad and sgd_step."""

import math

import numpy as np

import uat

STEPS = 5000
BATCH_ROWS = 32
LEARNING_RATE = 0.05  # for columns of about unit size; it falls to zero along a cosine
MOMENTUM = 0.9

rng = np.random.default_rng(0)
x = rng.uniform(-2, 2, (2000, 2))
y = np.sin(x[:, 0]) * x[:, 1]
(training_x, held_out_x), (training_y, held_out_y) = np.split(x, 2), np.split(y, 2)

net = uat.Network([2, 32, 32, 1], activation="tanh", seed=0)  # create
velocity = np.zeros(net.parameters.size)
for step in range(STEPS):
    batch = rng.integers(len(training_x), size=BATCH_ROWS)
    _, gradient = net.grad(training_x[batch], training_y[batch], loss="huber")  # grad
    rate = LEARNING_RATE * (1 + math.cos(math.pi * step / STEPS)) / 2
    net.sgd_step(gradient, rate, MOMENTUM, velocity)  # sgd_step

errors = net(held_out_x)[:, 0] - held_out_y  # apply
print(f"held-out RMSE: {math.sqrt(np.mean(errors**2)):.4g}")
print(f"  always guessing the mean: {held_out_y.std():.4g}")
