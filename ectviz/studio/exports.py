"""Writing many shapes: the steps of a morph, and generated batches."""

import json
import re
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from ectviz.errors import EctvizError, about, damaged
from ectviz.formats.atomic import replacing
from ectviz.formats.saving import save
from ectviz.models.card import shipped_checkpoints
from ectviz.models.generating import Sampler
from ectviz.models.latent_space import Sample
from ectviz.models.morphing import Morph
from ectviz.models.solids import Design, SolidSampler
from ectviz.studio.studio import Report, unreported

RECORD_VERSION = 1
MAX_STEPS = 10_000
_AT_ONCE = 2**17  # points


def morph_paths(folder: Path, steps: int, suffix: str) -> list[Path]:
    if not 2 <= steps <= MAX_STEPS:
        raise EctvizError(f"a morph has from 2 to {MAX_STEPS:,} steps, not {steps}")
    return [folder / f"morph_{step:04d}{suffix}" for step in range(steps)]


def earlier_morph(folder: Path, suffix: str) -> list[Path]:
    """The steps already there. Left in place, a longer morph's tail would join the new one."""
    return sorted(folder.glob(f"morph_[0-9][0-9][0-9][0-9]{suffix}"))


def write_morph(morph: Morph, paths: list[Path], report: Report = unreported) -> None:
    morph.prepare(lambda share: report("Decoding the morph", share))
    for step, path in enumerate(paths):
        report("Writing clouds", step / len(paths))
        save(morph.cloud(step / (len(paths) - 1)), path)
    for path in set(earlier_morph(paths[0].parent, paths[0].suffix)) - set(paths):
        with about(path):
            path.unlink()


def batch_paths(folder: Path, samples: list[Sample], suffix: str) -> list[Path]:
    digits = max(4, len(str(samples[-1].seed)))
    return [folder / f"{file_name(s.class_name)}_{s.seed:0{digits}d}{suffix}" for s in samples]


def record_path(paths: list[Path]) -> Path:
    """Beside the first cloud, and named after it."""
    return paths[0].with_name(paths[0].name + ".json")


def write_samples(
    sampler: Sampler,
    samples: list[Sample],
    points: int,
    paths: list[Path],
    report: Report = unreported,
) -> None:
    """Write the clouds, and a record from which `ectviz generate` makes them again."""
    model = sampler.model
    shipped = {path: name for name, path in shipped_checkpoints().items()}
    record = {
        "format_version": RECORD_VERSION,
        "model": shipped.get(model.path, str(model.path)),
        "checksum": model.card.checksum,
        "points": points,
        "clouds": {path.name: asdict(sample) for path, sample in zip(paths, samples, strict=True)},
    }
    sampler.label(samples[0].class_name)
    with replacing(record_path(paths)) as partial:
        partial.write_text(json.dumps(record, indent=1), encoding="utf-8")
    step = max(1, _AT_ONCE // points)
    for start in range(0, len(samples), step):
        report("Generating", start / len(samples))
        clouds = sampler.clouds(sampler.latents(samples[start : start + step]), points)
        for cloud, path in zip(clouds, paths[start:], strict=False):
            save(cloud, path)


def write_solids(
    sampler: SolidSampler,
    designs: list[Design],
    resolution: int,
    paths: list[Path],
    report: Report = unreported,
) -> None:
    for done, (design, path) in enumerate(zip(designs, paths, strict=True)):
        report("Making solids", done / len(designs))
        save(sampler.solid(design, resolution), path)


def read_record(path: Path) -> tuple[str, str, int, dict[str, Sample]]:
    """The model, its checksum, the number of points, and each file's sample."""
    with about(path):
        text = path.read_bytes()
        with damaged("record"):
            record = json.loads(text)
            if record["format_version"] > RECORD_VERSION:
                raise EctvizError("it was saved by a newer ectviz; upgrade to open it")
            samples = {
                Path(name).name: Sample.from_json(saved) for name, saved in record["clouds"].items()
            }
            if not samples:
                raise ValueError("it lists no clouds")
            return str(record["model"]), record["checksum"], int(record["points"]), samples


def file_name(text: str) -> str:
    return re.sub(r"[^\w+\-]+", "_", text).strip("_") or "shape"


def existing(paths: Iterable[Path]) -> list[Path]:
    return [path for path in paths if path.exists()]
