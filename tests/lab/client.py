"""Asks a lab as its page does."""

import http.client
import json
from dataclasses import dataclass

import numpy as np

PATIENCE = 240  # Seconds. Only a test that fails waits this long.


def ask(lab, path, method="GET", body=None, headers=None):
    """The response, with its bytes in `body`. The path is sent as it is written."""
    connection = http.client.HTTPConnection("127.0.0.1", lab.port, timeout=PATIENCE)
    connection.request(method, f"/{path}", body, headers or {})
    response = connection.getresponse()
    response.body = response.read()
    connection.close()
    return response


def fetch(lab, path):
    response = ask(lab, path)
    assert response.status == 200, response.body
    return response.body


def fetch_json(lab, path):
    return json.loads(fetch(lab, path))


def error_of(response, status):
    assert response.status == status
    return json.loads(response.body)["error"]


def post(lab, request):
    return ask(lab, "api/control", "POST", json.dumps(request))


def control(lab, **request):
    assert error_of(post(lab, request), 200) is None


@dataclass
class Frame:
    """The particles are in the order of their ids."""

    time: float
    total: int
    steps: int
    dt: float
    step_seconds: float
    unconverged: int
    positions: np.ndarray
    speeds: np.ndarray
    densities: np.ndarray
    pressures: np.ndarray
    materials: np.ndarray
    ids: np.ndarray
    poses: np.ndarray  # For each solid and axis: where that points, and the shift along it.


def fetch_frame(lab, query=""):
    numbers = np.frombuffer(fetch(lab, f"api/frame{query}"), "<f4")
    time, shown, total, steps, dt, step_seconds, solids, unconverged = numbers[:8]
    both = numbers[8 : 8 + 8 * int(shown)].reshape(2, int(shown), 4)
    poses = numbers[8 + both.size :].reshape(int(solids), 3, 4)
    places, readings = both[:, both[1, :, 3].argsort()]
    densities, pressures, tags, ids = readings.T
    header = (time, int(total), int(steps), dt, step_seconds, int(unconverged))
    fields = (places[:, :3], places[:, 3], densities, pressures, tags / 4, ids.astype(int))
    return Frame(*header, *fields, poses)


def carried(pose, point):
    """The present place of a point of a solid."""
    pose = np.reshape(pose, (3, 4))
    return np.asarray(point) @ pose[:, :3] + pose[:, 3]


def refusal(riada, *arguments, **options):
    """The one error of `riada lab` at bad input."""
    result = riada("lab", "--no-open", *arguments, status=2, **options)
    [line] = result.stderr.splitlines()
    assert line.startswith("error: ")
    return line
