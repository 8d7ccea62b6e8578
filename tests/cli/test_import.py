"""`riada import`, and particles from .bgeo files. All scenes and meshes are made here."""

import gzip
import itertools
import json
import struct
import tomllib
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import pytest

from program import frames, refusal, riada, settings, summary

Table = dict[str, Any]
Array = npt.NDArray[np.float64]

BLOCK = {"start": [0, 0, 0], "end": [0.3, 0.4, 0.5]}
CORNERS = np.array(list(itertools.product([-0.5, 0.5], repeat=3)))
SIDES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (0, 2, 6, 4), (1, 5, 7, 3), (2, 3, 7, 6)]


def write_obj(name: str, vertices: Any, faces: Any) -> None:
    lines = [f"v {x:.6f} {y:.6f} {z:.6f}" for x, y, z in vertices]
    lines += ["f " + " ".join(str(corner + 1) for corner in face) for face in faces]
    Path(name).write_text("\n".join(lines))


def write_turned(name: str, profile: list[tuple[float, float]], sides: int = 32) -> None:
    """A profile of radii and heights, turned about y and closed at both ends."""
    angles = np.arange(sides) * 2 * np.pi / sides
    vertices = [(r * np.cos(a), y, r * np.sin(a)) for r, y in profile for a in angles]
    rings = np.arange(len(vertices)).reshape(-1, sides)
    walls = [
        (low[k - 1], high[k - 1], high[k], low[k])
        for low, high in itertools.pairwise(rings)
        for k in range(sides)
    ]
    write_obj(name, vertices, [*walls, rings[0], rings[-1][::-1]])


@pytest.fixture(autouse=True)
def _meshes(_in_scratch_folder: None) -> None:
    write_obj("cube.obj", CORNERS, SIDES)
    write_obj("cup.obj", CORNERS, SIDES[:5])
    write_turned("rod.obj", [(1, -0.5), (1, 0.5)])
    write_turned("nut.obj", [(1, -0.5), (1, 0.5)], sides=6)
    write_turned("ball.obj", [(np.sin(a), -np.cos(a)) for a in np.linspace(0.05, np.pi - 0.05, 17)])


def write_source(**parts: Any) -> str:
    Path("a.json").write_text(json.dumps({"FluidBlocks": [BLOCK], **parts}))
    return "a.json"


def imported(**parts: Any) -> tuple[Table, str]:
    """The scene, and the substitutions."""
    said = riada("import", write_source(**parts), "-o", "a.toml", "--overwrite").stderr
    return tomllib.loads(Path("a.toml").read_text()), said


def solid(configuration: Table | None = None, **body: Any) -> Table:
    found: Table = imported(Configuration=configuration, RigidBodies=[body])[0]["solid"][0]
    return found


def start_of(scene: str = "a.toml") -> tuple[Array, Array]:
    """The positions and velocities of its first frame."""
    riada("run", scene, "-o", "out", "--overwrite", *settings("duration=1e-4"))
    frame = frames("out")[0]
    return frame.points, frame.point_data["velocity"]


def upright(vectors: Any) -> Array:
    return np.asarray(vectors, dtype=np.float64)[..., [0, 2, 1]] * np.array([1.0, -1, 1])


def turned(points: Array, axis: list[float], angle: float) -> Array:
    """By Rodrigues' formula."""
    k = np.array(axis) / np.linalg.norm(axis)
    across = np.cross(k, points)
    result: Array = points + np.sin(angle) * across + (1 - np.cos(angle)) * np.cross(k, across)
    return result


def assert_same_points(found: Array, expected: Array) -> None:
    assert len(found) == len(expected)
    assert np.linalg.norm(found[:, None] - expected, axis=2).min(axis=0).max() < 1e-5


def lattice(*counts: int) -> Array:
    return 0.05 * (np.indices(counts, dtype=np.float64).reshape(3, -1).T + 1)


def bgeo(points: Array, velocity: tuple[float, ...] = (0, 0, 0), count: int | None = None) -> bytes:
    """With a list of texts and an integer before the velocity."""

    def text(letters: bytes) -> bytes:
        return struct.pack(">H", len(letters)) + letters

    head = b"BgeoV" + struct.pack(">9I", 5, count or len(points), 0, 0, 0, 3, 0, 0, 0)
    head += text(b"kind") + struct.pack(">HII", 1, 4, 2) + text(b"foam") + text(b"water")
    head += text(b"id") + struct.pack(">HII", 1, 1, 0)
    head += text(b"velocity") + struct.pack(">HI3f", 3, 5, 0, 0, 0)
    rows = [struct.pack(">4f2i3f", *point, 1, 1, 7, *velocity) for point in points]
    return head + b"".join(rows) + b"\0\xff"


def test_a_block_has_their_particles_and_velocities() -> None:
    motion = {"initialVelocity": [1, 2, 3], "initialAngularVelocity": [4, -5, 6]}
    block = {**BLOCK, "scale": [1, 1, 0.5], "translation": [1, 2, 3], **motion}
    scene, _ = imported(FluidBlocks=[block], Configuration={"gravitation": [1, -2, 3]})
    assert (scene["gravity"], scene["particle_volume"]) == ([1, -3, -2], 0.8)
    points, velocities = start_of()
    assert_same_points(points, upright(lattice(5, 7, 4) + np.array([1, 2, 3])))
    expected = upright([1, 2, 3]) + np.cross(upright([4, -5, 6]), points - points.mean(axis=0))
    assert velocities == pytest.approx(expected, abs=1e-4)


def test_a_dense_block_keeps_its_count_and_a_thin_one_is_left_out() -> None:
    thin = {"start": [1, 0, 0], "end": [1.1, 1, 1]}
    _, said = imported(FluidBlocks=[{**BLOCK, "denseMode": 1}, thin])
    assert len(start_of()[0]) == 4 * 8 * 8
    assert "FluidBlocks[0] is packed densely" in said
    assert "FluidBlocks[1] is left out" in said


def test_a_tank_holds_its_fluid_and_every_substitution_is_in_both_places() -> None:
    tank = {"geometryFile": "cube.obj", "scale": [0.6, 1, 0.5], "translation": [0.3, 0.5, 0.25]}
    scene, said = imported(
        Configuration={"simulationMethod": 3, "stopAt": 0.3, "IISPH": {"maxError": 0.05}, "up": 1},
        Materials=[{"vorticityMethod": 1, "dragMethod": 2}],
        RigidBodies=[{**tank, "mapInvert": 1}],
    )
    assert scene["solver"] == {"method": "dfsph", "tolerance": 0.0005}
    box = {"min": [0.025, -0.475, 0.025], "max": [0.575, -0.025, 0.975]}
    assert scene["solid"] == [{"box": box, "container": True, "wall": "free-slip"}]
    for phrase in ["IISPH becomes dfsph", "vorticity", "drag", "default 0.01", "Configuration.up"]:
        assert phrase in said
    comments = Path("a.toml").read_text().split("\n\n")[0].splitlines()[1:]
    assert " ".join(line[1:] for line in comments).split() == said.split("\n", 1)[1].split()
    riada("run", "a.toml", "-o", "out")
    assert (summary("out")["fluid_particles"], summary("out")["particles_lost"]) == (315, 0)


def test_meshes_that_are_simple_shapes_become_them() -> None:
    turn = {"rotationAxis": [0, 0, 2], "rotationAngle": np.pi / 2, "translation": [5, 0, 1]}
    box = solid(geometryFile="cube.obj", scale=[2, 4, 6], mapThickness=0.5, **turn)["box"]
    assert box == {"min": [2.475, -4.525, -1.525], "max": [7.525, 2.525, 1.525]}
    ball = solid(geometryFile="ball.obj", scale=[2, 2, 2], **turn)["sphere"]
    assert ball == {"center": [5, -1, 0], "radius": 2.025}
    rod = solid(geometryFile="rod.obj", scale=[0.5, 4, 0.5], **turn)["cylinder"]
    assert rod == {"from": [7.025, -1, 0], "to": [2.975, -1, 0], "radius": 0.525}


@pytest.mark.parametrize(
    "body",
    [
        {"geometryFile": "cup.obj"},
        {"geometryFile": "nut.obj"},
        {"geometryFile": "ball.obj", "scale": [1, 1.1, 1]},
        {"geometryFile": "cube.obj", "rotationAngle": 0.01},
    ],
)
def test_other_meshes_stay_meshes(body: Table) -> None:
    assert solid(**body)["mesh"]["file"] == body["geometryFile"]


def test_a_flat_scene_is_the_cut_at_zero() -> None:
    flat = {"sim2D": True, "boundaryHandlingMethod": 0}
    disc = solid(flat, geometryFile="ball.obj", scale=[5, 5, 5], translation=[9, 1, 3])
    assert disc == {"sphere": {"center": [9, 1], "radius": 4.025}, "wall": "free-slip"}
    walls = solid(flat, geometryFile="cube.obj", scale=[2, 4, 1])
    assert walls["box"] == {"min": [-0.975, -1.975], "max": [0.975, 1.975]}
    assert walls["container"]
    assert_same_points(start_of()[0], lattice(5, 7, 1) * np.array([1, 1, 0]))


def test_a_dynamic_body_is_free() -> None:
    motion = {"velocity": [1, 2, 3], "angularVelocity": [0, np.pi, 0]}
    body = solid(geometryFile="cube.obj", translation=[3, 0, 0], isDynamic=True, **motion)
    assert (body["density"], body["velocity"]) == (1, [1, -3, 2])
    assert body["box"] == {"min": [2.5, -0.5, -0.5], "max": [3.5, 0.5, 0.5]}
    assert body["angular_velocity"] == [0, 0, 180]
    hollow = solid(geometryFile="cube.obj", scale=[2, 2, 2], isDynamic=1, mapInvert=1, density=5)
    assert hollow["mass"] == 40


def test_particles_are_placed_as_theirs_and_found_from_another_folder() -> None:
    points = 2 * lattice(3, 4, 5)
    Path("models").mkdir()
    Path("models/drop.bgeo").write_bytes(gzip.compress(bgeo(points)))
    model: Table = {
        "particleFile": "models\\drop.bgeo",
        "scale": [0.5, 9, 9],
        "translation": [1, 2, 3],
    }
    model |= {"rotationAxis": [1, 2, 3], "rotationAngle": 2}
    riada("import", write_source(FluidBlocks=[], FluidModels=[model]), "-o", "é b/c/a.toml")
    assert '"../../models/drop.bgeo"' in Path("é b/c/a.toml").read_text()
    expected = upright(turned(points / 2, [1, 2, 3], 2) + np.array([1, 2, 3]))
    assert_same_points(start_of("é b/c/a.toml")[0], expected)


def test_a_mesh_of_fluid_is_filled() -> None:
    imported(FluidBlocks=[], FluidModels=[{"particleFile": "cube.obj", "scale": [0.2, 0.3, 0.4]}])
    assert len(start_of()[0]) == 4 * 6 * 8


@pytest.mark.parametrize(("kind", "layer"), [(0, 24), (1, 52)])
def test_an_emitter_gives_as_many_particles_as_theirs(kind: int, layer: int) -> None:
    emitter: Table = {"type": kind, "width": 8.7, "height": 3, "velocity": 2}
    emitter |= {"rotationAxis": [0, 1, 0], "rotationAngle": 1.570796}
    scene, _ = imported(
        Configuration={"stopAt": 0.6, "gravitation": [0, 0, 0]},
        Materials=[{"maxEmitterParticles": 20 * layer}],
        FluidBlocks=[],
        Emitters=[emitter],
    )
    [found] = scene["emitter"]
    assert (found["direction"], found["speed"], found["stop"]) == ([0, 1, 0], 2, 0.5)
    assert kind == 1 or found["rectangle"]["size"][0] > found["rectangle"]["size"][1]
    riada("run", "a.toml", "-o", "out")
    assert summary("out")["particles_emitted"] == pytest.approx(20 * layer, abs=layer)


def test_reused_particles_end_in_sinks() -> None:
    reuse = {"emitterReuseParticles": True, "maxEmitterParticles": 10}
    imported(Configuration={"stopAt": 1}, Materials=[reuse], FluidBlocks=[], Emitters=[{}])
    riada("run", "a.toml", "-o", "out")
    # 500 a second, which take 0.17 s to leave the nozzle and 0.45 s to fall a metre.
    assert summary("out")["particles_removed"] == pytest.approx(190, abs=25)
    assert np.abs(frames("out")[1].points).max() < 1.1


@pytest.mark.parametrize(
    ("material", "viscosity", "wall"),
    [
        ({}, 0.01, "free-slip"),
        ({"viscosityMethod": 0, "XSPH": {"xsph": 0.2}}, 0.0375, "free-slip"),
        ({"viscosityMethod": 2, "Bender and Koschier 2017": {"viscosity": 0.75}}, 15, None),
        ({"viscosityMethod": 6, "viscosity": 3, "viscosityBoundary": 1}, 3, None),
        ({"viscosityMethod": 6, "viscosity": 3, "Weiler et al. 2018": {}}, 0.01, "free-slip"),
    ],
)
def test_viscosities(material: Table, viscosity: float, wall: str | None) -> None:
    scene, _ = imported(
        Configuration={"cflMethod": 0, "timeStepSize": 0.002},
        Materials=[material],
        RigidBodies=[{"geometryFile": "cube.obj"}],
    )
    assert scene["materials"]["Fluid"]["kinematic_viscosity"] == pytest.approx(viscosity)
    assert scene["solid"][0].get("wall") == wall


def test_materials_keep_their_names_and_get_a_surface_tension() -> None:
    name = 'oil "x"] # é'
    tension = {"surfaceTension": 0.5, "surfaceTensionBoundary": 0.375}
    oil = {"id": name, "density0": 500, "surfaceTensionMethod": 1}
    scene, said = imported(
        Materials=[{**oil, "Becker & Teschner 2007": tension}, {"id": "b", "elasticityMethod": 1}],
        FluidBlocks=[BLOCK, {**BLOCK, "id": name, "translation": [1, 0, 0]}],
        RigidBodies=[{"geometryFile": "cube.obj"}],
    )
    assert [fluid["material"] for fluid in scene["fluid"]] == ["Fluid", name]
    assert scene["materials"][name]["surface_tension"] == 9
    assert scene["solid"][0]["contact_angle"] == 60
    assert "becomes 9 N/m" in said


@pytest.mark.parametrize(
    ("parts", "phrase"),
    [
        ({"Materials": [{"elasticityMethod": 2}]}, "an elastic solid (Materials[0].elasticity"),
        ({"Configuration": {"scriptFile": "a.py"}}, "a Python script"),
        ({"BallJoints": [{}], "AnimationFields": [{}]}, "(AnimationFields) and joints (BallJ"),
        ({"TriangleModels": [{}]}, "cloth"),
        ({"FluidBlocks": []}, "has no fluid"),
        ({"FluidBlocks": {}}, "FluidBlocks is an object; write a list"),
        ({"FluidBlocks": [{"end": [1, 1]}]}, "FluidBlocks[0].end is a list of 2; write [x, y, z]"),
        ({"FluidBlocks": [{"end": [1e8, 1, 1]}]}, "FluidBlocks[0] has no counterpart in Riada"),
        ({"Configuration": {"particleRadius": "0,1"}}, 'particleRadius is "0,1"; write a number'),
        ({"Materials": [{"viscosityMethod": 7}]}, "write a whole number from 0 to 6"),
        ({"RigidBodies": [{"geometryFile": "b.obj"}]}, "RigidBodies[0].geometryFile is not a file"),
        ({"RigidBodies": [{"particleFile": "b.bgeo"}]}, "give it a geometryFile"),
        ({"FluidModels": [{"particleFile": "cube.obj", "invert": True}]}, "outside of a mesh"),
    ],
)
def test_refusals(parts: Table, phrase: str) -> None:
    assert phrase in refusal("import", write_source(**parts), "-o", "new/a.toml")


@pytest.mark.parametrize(
    ("text", "phrase"),
    [("{\n,", "line 2"), ("[" * 10**6, "end of input"), ("[]", "a list"), (" " * 2**23, "4 MiB")],
    ids=["broken", "deep", "list", "large"],
)
def test_what_is_no_scene_is_refused(text: str, phrase: str) -> None:
    Path("a.json").write_text(text)
    assert phrase in refusal("import", "a.json", "-o", "a.toml")


def test_a_byte_order_mark_line_ends_and_comments_make_no_difference() -> None:
    clean, _ = imported()
    Path("a.json").write_text("\ufeff// mine\r\n" + Path("a.json").read_text())
    riada("import", "a.json", "-o", "b.toml")
    assert tomllib.loads(Path("b.toml").read_text()) == clean


def test_nothing_is_overwritten_unasked_and_no_input_ever() -> None:
    solid(geometryFile="cube.obj")
    assert "--overwrite" in refusal("import", "a.json", "-o", "a.toml")
    for name in ["a.json", "cube.obj"]:
        assert "made from this file" in refusal("import", "a.json", "-o", name, "--overwrite")
    assert "cannot be a file" in refusal("import", "a.json", "-o", ".", "--overwrite")


def scene_with(name: str, content: bytes) -> str:
    Path(name).write_bytes(content)
    Path("b.toml").write_text(f"spacing=0.05\nduration=1\n[[fluid]]\nparticles.file='{name}'")
    return "b.toml"


@pytest.mark.parametrize("name", ["a.bgeo", "a.BGEO.gz", "a.bhclassic"])
def test_bgeo_gives_positions_and_velocities(name: str) -> None:
    content = bgeo(lattice(2, 3, 4), (1, 2, 3))
    points, velocities = start_of(
        scene_with(name, gzip.compress(content) if "gz" in name else content)
    )
    assert_same_points(points, lattice(2, 3, 4))
    assert (velocities == [1, 2, 3]).all()


def test_a_bad_bgeo_is_refused_with_the_cause() -> None:
    whole = bgeo(lattice(2, 2, 2))
    packed = gzip.compress(whole)
    for content, phrase in [
        *[(whole[:size], "cut short") for size in range(0, len(whole) - 2, 37)],
        (packed[:-4], "cut short"),
        (packed[:-8] + bytes(4) + packed[-4:], "damaged"),
        (b"\x7fNSJb" + whole, ".bhclassic in Houdini"),
        (whole[:8] + b"\4" + whole[9:], "version is 4"),
        (whole.replace(b"id\0\1\0\0\0\1", b"id\0\1\0\0\0\2"), '"id" has the unknown type 2'),
        (bgeo(lattice(2, 2, 2), count=99_000_000), "cut short"),
        (bgeo(lattice(2, 2, 2), count=2**32 - 1), "at most 100 million"),
        (packed + 70 * gzip.compress(bytes(2**20)), "far more than particles"),
        (bgeo(lattice(0, 0, 0)), "holds no particles"),
        (bgeo(np.full((1, 3), np.nan)), "particle 0 has the position"),
    ]:
        assert phrase in refusal("check", scene_with("a.bgeo", content))
