"""Run by Blender: takes glTF files through it with its default settings, as the guide does by hand.

blender -b --python blender_edit.py -- JOBS, where JOBS is JSON: a list of {"path": file to import and export over,
"fps": frame rate, "bone": one to turn in every key or null}.
"""
import json
import math
import sys

import bpy
import numpy
from mathutils import Quaternion

numpy.bool = bool  # Blender 3.4's importer needs a name that newer versions of numpy lack.


def turn(bone):
    curves = [curve for curve in bpy.data.actions[0].fcurves
              if curve.data_path == f'pose.bones["{bone}"].rotation_quaternion']
    assert len(curves) == 4
    for keys in zip(*(curve.keyframe_points for curve in curves)):
        turned = Quaternion([key.co.y for key in keys]) @ Quaternion((1, 0, 0), math.radians(60))
        for key, value in zip(keys, turned):
            key.co.y = value


for job in json.loads(sys.argv[-1]):
    bpy.ops.wm.read_factory_settings()
    bpy.context.scene.render.fps = job["fps"]
    bpy.ops.import_scene.gltf(filepath=job["path"])
    if job["bone"]:
        turn(job["bone"])
    bpy.ops.export_scene.gltf(filepath=job["path"])
