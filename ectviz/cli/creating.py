"""`reconstruct`, `morph`, `generate` and `solid`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ectviz.choices import MorphBlend
from ectviz.cli.messages import progress, refuse_existing
from ectviz.cli.options import (
    Force,
    Format,
    Model,
    OnDevice,
    Output,
    Points,
    check_output,
    suffix_for,
)
from ectviz.errors import EctvizError, about
from ectviz.formats.suffixes import (
    CLOUD_SUFFIXES,
    MESH_SUFFIXES,
    READERS,
    VIDEO_SUFFIXES,
    stem_of,
    suffix_of,
)


def reconstruct(
    file: Annotated[Path, Argument(help="A shape, or a smooth ECT saved as .npz.")],
    output: Output,
    points: Points = 2048,
    model: Model = None,
    device: OnDevice = "auto",
    force: Force = False,
) -> None:
    """Rebuild a shape from its ECT, as a cloud in the shape's own units."""
    from ectviz.formats.ect_files import load_shape_or_ect
    from ectviz.formats.saving import save
    from ectviz.models import decoding
    from ectviz.transforms import Ect

    check_output(output, CLOUD_SUFFIXES)
    refuse_existing([output], force)
    decoding.check_point_count(points)
    source = load_shape_or_ect(file)
    with about(file):
        if isinstance(source, Ect):
            cloud = decoding.decode(source, points, model=model, device=device)
        else:
            cloud = decoding.reconstruct(source, points, model=model, device=device)
    save(cloud, output)


def morph(
    files: Annotated[list[Path], Argument(help="Two or more shapes, in order.")],
    output: Output,
    steps: Annotated[int, Option(help="Clouds or frames, both ends included.")] = 21,
    blend: Annotated[MorphBlend, Option(help="How the ECTs are blended.")] = "transport",
    file_format: Format = "ply",
    points: Points = 2048,
    model: Model = None,
    generator: Annotated[str | None, Option(help="The generator for the latent blend.")] = None,
    device: OnDevice = "auto",
    force: Force = False,
) -> None:
    """Morph one shape into the next: a folder of clouds, or a .gif or .mp4."""
    from ectviz.formats.loading import load
    from ectviz.studio import exports
    from ectviz.studio.state import Item, State
    from ectviz.studio.studio import Studio

    video, suffix = output.suffix.lower() in VIDEO_SUFFIXES, suffix_for(file_format, CLOUD_SUFFIXES)
    if output.suffix.lower() in CLOUD_SUFFIXES and not output.is_dir():
        raise EctvizError(f"{output}: a morph needs a folder, a .gif or an .mp4")
    paths = exports.morph_paths(output, steps, suffix)
    refuse_existing([output] if video else exports.earlier_morph(output, suffix), force)
    items = tuple(Item(load(file)) for file in files)
    route = tuple(range(len(items)))
    state = State(
        items,
        mode="morph",
        route=route,
        blend=blend,
        points=points,
        decoder=model,
        generator=generator,
    )
    with progress() as report:
        if video:
            from ectviz.scene.film import Shot, film

            film(
                Studio(device),
                state,
                Shot("morph", steps, min(max(steps // 3, 5), 30)),
                output,
                report,
            )
        else:
            exports.write_morph(Studio(device).morph(state, report), paths, report)


def generate(
    class_name: Annotated[
        str, Argument(metavar="CLASS", help="A class, or an earlier batch's .json record.")
    ],
    output: Output,
    count: Annotated[int, Option(help="How many clouds.")] = 1,
    seed: Annotated[int, Option(help="The first cloud's seed; the others count up.")] = 0,
    temperature: Annotated[float, Option(help="Low gives typical shapes; at most 2.")] = 1.0,
    file_format: Format = "ply",
    points: Points = 2048,
    model: Model = None,
    device: OnDevice = "auto",
    force: Force = False,
) -> None:
    """Write new clouds of a class into a folder, with a record that makes them again."""
    from ectviz.models.decoding import check_point_count
    from ectviz.models.generating import sampler_for
    from ectviz.models.latent_space import Sample, batch_of
    from ectviz.studio import exports

    if class_name.lower().endswith(".json"):
        recorded, checksum, points, by_name = exports.read_record(Path(class_name))
        sampler = sampler_for(model or recorded, device)
        if sampler.model.card.checksum != checksum:
            raise EctvizError(
                f"{class_name}: it was made with other weights than {sampler.model.path.name}"
            )
        samples, paths = list(by_name.values()), [output / name for name in by_name]
    else:
        suffix, samples = (
            suffix_for(file_format, CLOUD_SUFFIXES),
            batch_of(Sample(class_name, seed, temperature), count),
        )
        sampler, paths = sampler_for(model, device), exports.batch_paths(output, samples, suffix)
    check_point_count(points)
    refuse_existing([*paths, exports.record_path(paths)], force)
    with progress() as report:
        exports.write_samples(sampler, samples, points, paths, report)


def solid(
    source: Annotated[
        str, Argument(metavar="CLASS|FILE", help="A class to sample, or a cloud to make solid.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="A folder, or one mesh file.")],
    count: Annotated[int, Option(help="How many solids.")] = 1,
    seed: Annotated[int, Option(help="The first solid's seed; the others count up.")] = 0,
    box: Annotated[
        tuple[float, float, float] | None,
        Option(metavar="X Y Z", help="The size of the result along each axis; y is up."),
    ] = None,
    resolution: Annotated[int, Option(help="Samples a side, from 16 to 256.")] = 128,
    temperature: Annotated[float, Option(help="Low gives typical shapes; at most 2.")] = 1.0,
    file_format: Format = "ply",
    model: Model = None,
    device: OnDevice = "auto",
    force: Force = False,
) -> None:
    """Write watertight meshes: new ones of a class, or one around the points of a file."""
    from ectviz.formats.loading import load
    from ectviz.formats.saving import save
    from ectviz.limits import check_solid_resolution
    from ectviz.models.latent_space import Sample
    from ectviz.models.solids import Design, designs_of, solid_sampler
    from ectviz.studio import exports

    check_solid_resolution(resolution)
    designs = designs_of(Design(Sample(source, seed, temperature), box=box), count)
    suffix, file = suffix_for(file_format, MESH_SUFFIXES), Path(source)
    one_file = suffix_of(output) in READERS and not output.is_dir()
    if one_file:
        check_output(output, MESH_SUFFIXES)
        if count > 1:
            raise EctvizError(f"{output}: {count} solids need a folder")
    if file.suffix or file.is_file():
        from ectviz.shapes.wrapping import make_solid

        if count > 1 or box or model:
            raise EctvizError(f"{file}: --count, --box and --model are for a class, not a file")
        path = output if one_file else output / f"{stem_of(file)}_solid{suffix}"
        refuse_existing([path], force)
        with about(file):
            made = make_solid(load(file), resolution)
        save(made, path)
        return
    samples = [design.sample for design in designs]
    paths = [output] if one_file else exports.batch_paths(output, samples, suffix)
    refuse_existing(paths, force)
    with progress() as report:
        exports.write_solids(solid_sampler(model, device), designs, resolution, paths, report)
