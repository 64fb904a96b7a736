"""Which file endings ectviz reads and writes. Nothing heavy is imported here."""

from pathlib import Path

from ectviz.errors import EctvizError

READERS = {
    ".obj": "obj.read",
    ".ply": "ply.read",
    ".stl": "stl.read",
    ".off": "off.read",
    ".gltf": "scenes.read_gltf",
    ".glb": "scenes.read_gltf",
    ".3mf": "scenes.read_3mf",
    ".vtk": "vtk.read",
    ".vtp": "vtk.read",
    ".vtu": "vtk.read",
    ".xyz": "table.read",
    ".pts": "table.read",
    ".csv": "table.read",
    ".tsv": "table.read",
    ".txt": "table.read",
    ".pcd": "pcd.read",
    ".las": "las.read",
    ".laz": "las.read",
    ".npy": "arrays.read_npy",
    ".npz": "arrays.read_npz",
    ".nii": "images.read_nifti",
    ".nii.gz": "images.read_nifti",
    ".tif": "images.read_tiff",
    ".tiff": "images.read_tiff",
    ".png": "images.read_png",
}
"""Each ending's module and function."""

WRITERS = {
    ".ply": "ply.write",
    ".obj": "obj.write",
    ".xyz": "table.write_xyz",
    ".csv": "table.write_csv",
    ".npy": "arrays.write_npy",
    ".vtp": "polydata.write",
    ".stl": "stl.write",
    ".glb": "scenes.write_glb",
}
CLOUD_SUFFIXES = (".ply", ".obj", ".xyz", ".csv", ".npy", ".vtp")
MESH_SUFFIXES = (".ply", ".stl", ".obj", ".glb", ".vtp")
PICTURE_SUFFIXES = (".png", ".jpg")
VIDEO_SUFFIXES = (".gif", ".mp4")
ECT_SUFFIXES = (".npz", ".npy", ".csv", ".png")


def suffix_of(path: Path) -> str:
    return ".nii.gz" if path.name.lower().endswith(".nii.gz") else path.suffix.lower()


def stem_of(path: Path) -> str:
    return path.name[: len(path.name) - len(suffix_of(path))]


def check_suffix(path: Path, allowed: tuple[str, ...], verb: str) -> str:
    suffix = suffix_of(path)
    if suffix not in allowed:
        what = f"{suffix} files" if suffix else "a file without an ending"
        raise EctvizError(f"ectviz cannot {verb} {what}; use {' '.join(allowed)}")
    return suffix
