import pytest

import rctai
from rctai.gallery import write_gallery


@pytest.mark.parametrize("suffix", ["png", "svg"])
@pytest.mark.parametrize("name", ["cardinal", "double_trouble"], ids=["median", "largest"])
def test_render(benchmark, reference_data, tmp_path, name, suffix):
    benchmark.group = "render a poster"
    design = rctai.load(reference_data / f"coasters/designs/{name}.td6")
    benchmark(rctai.render, design, tmp_path / f"poster.{suffix}", overwrite=True)


def test_gallery_of_20(benchmark, reference_data, tmp_path):
    benchmark.group = "write a gallery"
    designs = rctai.scan(reference_data / "coasters/designs")
    wooden = [path for path, design in designs if design.ride_type == 0x34][:20]
    options = {"jobs": 1, "overwrite": True}
    benchmark.pedantic(write_gallery, (wooden, tmp_path / "page.html"), options, rounds=2)
