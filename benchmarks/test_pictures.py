import time

import pytest

import rctai
from rctai.gallery import write_gallery


@pytest.mark.parametrize("suffix", ["png", "svg"])
@pytest.mark.parametrize("name", ["cardinal", "double_trouble"], ids=["median", "largest"])
def test_render(benchmark, reference_data, tmp_path, name, suffix):
    benchmark.group = "render a poster"
    design = rctai.load(reference_data / f"coasters/designs/{name}.td6")
    benchmark(rctai.render, design, tmp_path / f"poster.{suffix}", overwrite=True)


def test_gallery_of_1000(benchmark, tmp_path):
    benchmark.group = "write a gallery"
    start = time.process_time()
    batch = rctai.generate_into(tmp_path, 1000, seed=2027, jobs=1)
    benchmark.extra_info["CPU seconds to generate"] = time.process_time() - start
    page = tmp_path / "page.html"
    benchmark.pedantic(write_gallery, (batch.paths, page), {"overwrite": True}, rounds=1)
    benchmark.extra_info["MB"] = page.stat().st_size / 1e6
    assert page.stat().st_size < 10e6
