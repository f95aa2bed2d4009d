"""Takes a task from the first file, and writes the ms a step and the moving bodies' heights to the second."""

import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import nexus3d

# As many as riprap takes at 60 Hz.
SUBSTEPS = 4
# So that no buffer grows while it is timed.
PAIRS_PER_BODY = 8


def add(state: Any, body: dict[str, Any]) -> Any:
    shape, material = body["shape"], body["material"]
    if "box" in shape:
        collider = nexus3d.ColliderBuilder.cuboid(*shape["box"]["half_extents"])
    elif "sphere" in shape:
        collider = nexus3d.ColliderBuilder.ball(shape["sphere"]["radius"])
    else:
        collider = nexus3d.ColliderBuilder.convex_hull(shape["hull"]["points"])
    for name in ("density", "friction", "restitution"):
        collider = getattr(collider, name)(material[name])
    pose = nexus3d.Pose.from_parts(nexus3d.Vec3(*body["position"]), nexus3d.Quat.from_xyzw(*body["rotation"]))
    rigid = getattr(nexus3d.RigidBodyBuilder, body["motion"])().pose(pose).linvel(nexus3d.Vec3(*body["velocity"]))
    return state.insert_rigid_body(rigid.build(), collider.build(), nexus3d.RbdCoupling.NONE)


def race(task: dict[str, Any]) -> tuple[float, list[float | None]]:
    device = nexus3d.NexusViewer(64, 64, True)
    device.init_backend()
    state, pipeline = nexus3d.NexusState(), nexus3d.NexusPipeline()
    added = [(add(state, body), body["motion"]) for body in task["bodies"]]
    state.set_rbd_timestep(1 / task["settings"]["hz"], SUBSTEPS)
    state.set_rbd_collisions_capacity(max(4096, PAIRS_PER_BODY * len(added)))
    state.finalize(device)
    state.set_rbd_gravity(device, nexus3d.Vec3(*task["settings"]["gravity"]))

    def positions_after(steps: int) -> Any:
        for _ in range(steps):
            pipeline.simulate(device, state)
        return state.read_body_poses(device)[0]

    positions_after(task["warmup"])
    started = time.perf_counter()
    positions = positions_after(task["steps"])
    ms = 1e3 * (time.perf_counter() - started) / task["steps"]
    heights = (float(positions[state.body_gpu_index(0, body)][1]) for body, motion in added if motion == "dynamic")
    return ms, [height if math.isfinite(height) else None for height in heights]


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(json.dumps(race(json.loads(Path(sys.argv[1]).read_bytes()))))
