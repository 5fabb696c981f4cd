import pytest
from hypothesis import given
from hypothesis import strategies as st

from rctai import DesignError
from rctai.design import _rle

runs = st.lists(st.tuples(st.binary(max_size=140), st.integers(1, 300) | st.just(1)), max_size=6)


def slow_decode(packed):
    stream, data = iter(packed), bytearray()
    for code in stream:
        data += bytes(
            [next(stream)] * (257 - code) if code > 127 else [next(stream) for _ in range(code + 1)]
        )
    return bytes(data)


def test_the_extreme_codes():
    assert _rle.decode(b"\x00a\xffb\x80c") == b"a" + b"b" * 2 + b"c" * 129
    assert _rle.decode(b"\x7f" + bytes(range(128))) == bytes(range(128))


@given(runs)
def test_packing_round_trips(parts):
    data = b"".join(chunk + chunk[-1:] * repeats for chunk, repeats in parts)
    packed = _rle.encode(data)
    assert _rle.decode(packed) == slow_decode(packed) == data


@given(st.binary(max_size=600))
def test_any_bytes_unpack_as_the_slow_twin_does_or_are_refused(packed):
    try:
        expected = slow_decode(packed)
    except StopIteration:
        with pytest.raises(DesignError, match="middle of a run"):
            _rle.decode(packed)
    else:
        assert _rle.decode(packed) == expected


def test_a_small_file_cannot_unpack_to_a_huge_one():
    with pytest.raises(DesignError, match="over 1 MB"):
        _rle.decode(b"\x80\0" * 10_000)


@pytest.mark.parametrize("function", [_rle.decode, _rle.encode, _rle.checksum])
@pytest.mark.parametrize("wrong", [None, "text", [1, 2]])
def test_only_bytes_are_taken(function, wrong):
    with pytest.raises(TypeError):
        function(wrong)


def test_real_files_have_our_checksum_and_mostly_our_packing(reference_data):
    files = [path.read_bytes() for path in (reference_data / "coasters/designs").iterdir()]
    assert all(_rle.checksum(raw[:-4]).to_bytes(4, "little") == raw[-4:] for raw in files)
    same = sum(_rle.encode(_rle.decode(raw[:-4])) == raw[:-4] for raw in files)
    assert same > 0.9 * len(files)
