"""Small files of every format, written without the product's help."""

import struct

import laspy
import lzf
import nibabel
import numpy as np
import pyvista as pv
import tifffile
import trimesh
from PIL import Image

CORNERS = np.array([[0, 0, 4.5], [-1, -1.5, 0], [1, -1.5, 0], [1, 1.5, 0], [-1, 1.5, 0.0]])
FACES = [[4, 3, 2, 1], [0, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 1]]
TRIANGLES = np.array([[4, 3, 2], [4, 2, 1], *FACES[1:]])
RING = np.pad(np.pad(np.zeros((2, 3, 4), np.uint8), ((2, 2), (2, 2), (0, 0)), constant_values=1), 1)


def lines(rows, prefix="", between=" "):
    return "".join(
        prefix + between.join(map(str, row)) + "\n" for row in np.array(rows, object).tolist()
    )


def ply_header(encoding, vertices=5, faces=5):
    return (
        f"ply\nformat {encoding} 1.0\nelement vertex {vertices}\n"
        + "".join(f"property double {axis}\n" for axis in "xyz")
        + f"element face {faces}\nproperty list uchar int vertex_indices\nend_header\n"
    )


def pcd_header(encoding, count=5):
    fields = "VERSION .7\nFIELDS x y z\nSIZE 8 8 8\nTYPE F F F\n"
    return f"{fields}WIDTH {count}\nHEIGHT 1\nPOINTS {count}\nDATA {encoding}\n"


def texts(corners=CORNERS):
    counted = lines([[len(face), *face] for face in FACES])
    facets = "".join(
        f"facet normal 0 0 0\nouter loop\n{lines(corners[t], 'vertex ')}endloop\nendfacet\n"
        for t in TRIANGLES
    )
    return {
        "obj": lines(corners, "v ") + lines([np.add(face, 1).tolist() for face in FACES], "f "),
        "off": f"OFF\n5 5 0\n{lines(corners)}{counted}",
        "ply": ply_header("ascii") + lines(corners) + counted,
        "stl": f"solid s\n{facets}endsolid s\n",
        "xyz": lines(corners),
        "pts": "5\n" + lines(corners),
        "csv": "x;y;z\n" + lines(corners, between=";"),
        "pcd": pcd_header("ascii") + lines(corners),
    }


def write_all(folder):
    """Each file's path and Euler characteristic."""
    euler = {}

    def named(name, value):
        euler[folder / name] = value
        return folder / name

    for suffix, text in texts().items():
        named(f"text.{suffix}", 2 if suffix in ("obj", "off", "ply", "stl") else 5).write_text(text)
    faces = b"".join(struct.pack(f">B{len(face)}i", len(face), *face) for face in FACES)
    named("mixed.ply", 2).write_bytes(
        ply_header("binary_big_endian").encode() + CORNERS.astype(">f8").tobytes() + faces
    )
    named("binary.pcd", 5).write_bytes(pcd_header("binary").encode() + CORNERS.tobytes())
    packed = lzf.compress(CORNERS.T.tobytes(), 999)
    named("packed.pcd", 5).write_bytes(
        pcd_header("binary_compressed").encode() + struct.pack("<II", len(packed), 120) + packed
    )
    mesh = trimesh.Trimesh(CORNERS, TRIANGLES, process=False)
    for suffix in ("ply", "stl", "glb", "3mf"):
        mesh.export(named(f"binary.{suffix}", 2))
    for suffix in ("vtk", "vtp"):
        pv.wrap(mesh).save(named(f"surface.{suffix}", 2))
    pv.wrap(mesh).save(named("ascii.vtk", 2), binary=False)
    pv.ImageData(dimensions=(3, 3, 3)).cast_to_unstructured_grid().save(named("bricks.vtu", 1))
    scan = laspy.create()
    scan.x, scan.y, scan.z = CORNERS.T
    for suffix in ("las", "laz"):
        scan.write(named(f"scan.{suffix}", 5))
    np.save(named("points.npy", 5), CORNERS)
    np.save(named("mask.npy", 0), RING)
    np.savez(named("mesh.npz", 2), vertices=CORNERS, faces=TRIANGLES)
    nibabel.save(nibabel.Nifti1Image(RING, np.diag([1, 2, 3, 1])), named("mask.nii.gz", 0))
    metadata = {"spacing": 3, "axes": "ZYX"}
    tifffile.imwrite(
        named("stack.tif", 0), RING.T, imagej=True, resolution=(1, 0.5), metadata=metadata
    )
    Image.fromarray(255 * RING[..., 2]).save(named("mask.png", 0))
    return euler
