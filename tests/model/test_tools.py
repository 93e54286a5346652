"""The choice of plugin API, on a mock of QEMU."""

import pytest

from bench.model.tools import ModelError, build_library, get_plugin_api_version


def create_mock_qemu(directory, version, options):
    path = directory / "qemu-aarch64"
    path.write_text(f"#!/bin/sh\necho 'qemu-aarch64 version {version}'\necho '{options}'\n")
    path.chmod(0o755)
    return str(path)


@pytest.mark.parametrize("version, expected", [("7.2.19", 1), ("10.2.2", 2), ("11.1.0", 7)])
def test_the_plugins_compile_for_each_api_version(tmp_path, version, expected):
    assert get_plugin_api_version(create_mock_qemu(tmp_path, version, "-plugin")) == expected
    for name in ("count", "trace"):
        assert build_library(name, f"-DPLUGIN_API_VERSION={expected}").exists()


def test_a_qemu_without_plugins_is_reported(tmp_path):
    with pytest.raises(ModelError, match="10.0.2 was built without plugin.*--enable-plugins"):
        get_plugin_api_version(create_mock_qemu(tmp_path, "10.0.2", "-cpu"))
