"""Against PyTorch's own hipify, cpp_extension and headers, from tools/torch-sdk on PYTHONPATH."""

import contextlib
import importlib
import inspect
import os
import subprocess
from pathlib import Path
from typing import Any
from unittest import mock

from project import SOURCES, ProjectTest

import hipify_rs

setuptools: Any = importlib.import_module("setuptools")
theirs: Any = importlib.import_module("torch.utils.hipify.hipify_python")
extension: Any = importlib.import_module("torch.utils.cpp_extension")
their_hipify = theirs.hipify


class Same(ProjectTest):
    def test_signatures(self) -> None:
        def keywords(function: Any) -> list[tuple[str, Any]]:
            return [(name, found.default) for name, found in inspect.signature(function).parameters.items()]

        for name in (
            "hipify",
            "matched_files_iter",
            "get_hip_file_path",
            "GeneratedFileCleaner",
            "HipifyResult",
        ):
            expected = keywords(their_hipify if name == "hipify" else getattr(theirs, name))
            self.assertEqual(keywords(getattr(hipify_rs, name))[: len(expected)], expected)

    def test_results_of_a_first_and_a_second_call(self) -> None:
        project = str(self.project)
        whole = self.as_setup_py() | {"hipify_extra_files_only": False, "extra_files": []}
        # PyTorch's leaves a header beside the sources untranslated here, unless its folder is searched.
        load = self.as_load() | {"header_include_dirs": [f"{project}/csrc", f"{project}/csrc/include"]}
        calls = {
            "setup.py": self.as_setup_py(),
            "load": load,
            "whole project": whole,
            "ignores": whole | {"ignores": ["*/include/*"]},
            "copy": whole | {"output_directory": f"{project}-copy"},
            "default copy": whole | {"output_directory": ""},
            "no extension": {
                "project_directory": project,
                "output_directory": project,
                "includes": ["*.cuh"],
            },
        }
        for label, keywords in calls.items():
            tables = []
            for hipify in (their_hipify, hipify_rs.hipify):
                self.reset()
                for _ in range(2):
                    theirs.HIPIFY_FINAL_RESULT.clear()
                    tables.append(self.table(hipify(**keywords)))
            with self.subTest(label):
                self.assertTrue(tables[0])
                self.assertEqual(tables[2:], tables[:2])

    def test_matched_files(self) -> None:
        self.write("build/a.cu", "")
        keywords = {
            "includes": ["*/csrc/*", "*/a.cu"],
            "ignores": ["*/plain*"],
            "extensions": [".cu", ".cpp"],
        }
        expected = sorted(theirs.matched_files_iter(str(self.project), is_pytorch_extension=True, **keywords))
        self.assertEqual(len(expected), 2)
        ours: Any = hipify_rs.matched_files_iter
        self.assertEqual(sorted(ours(self.project, **keywords)), expected)

    def test_each_knows_the_others_outputs(self) -> None:
        whole = self.as_setup_py()
        whole["hipify_extra_files_only"] = False
        for first, second in ((their_hipify, hipify_rs.hipify), (hipify_rs.hipify, their_hipify)):
            self.reset()
            theirs.HIPIFY_FINAL_RESULT.clear()
            first(**whole)
            table = self.table(second(**whole))
            self.assertEqual(table["csrc/binding_hip.cpp"], "None [ignored, input is hipified output]")
            self.assertEqual(table["csrc/scale_cuda.cu"], "csrc/scale_hip.hip [ok]")


class Installed(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.enterContext(contextlib.chdir(self.project))
        self.enterContext(mock.patch.object(theirs, "hipify", their_hipify))
        hipify_rs.install()

    def test_an_extension_compiles_with_pytorchs_flags_and_headers(self) -> None:
        built = extension.CUDAExtension("scale", list(SOURCES), include_dirs=["csrc/include"])
        self.assertEqual(
            sorted(built.sources), ["csrc/binding_hip.cpp", "csrc/plain.cpp", "csrc/scale_hip.hip"]
        )
        self.assertIn("-fno-strict-return", extension.COMMON_HIPCC_FLAGS)
        flags = [*extension.COMMON_HIP_FLAGS, *(f"-I{folder}" for folder in built.include_dirs), "-w"]
        hipcc = Path(os.environ["ROCM_HOME"]).parent / "bin/hipcc"
        device = [hipcc, *extension.COMMON_HIPCC_FLAGS, "--offload-device-only", "-c", "csrc/scale_hip.hip"]
        for command in (device, ["g++", "-std=c++17", "-c", "csrc/binding_hip.cpp"]):
            subprocess.run([*command, *flags, "-o", os.devnull], check=True)

    def test_flags_for_nvcc_reach_hipcc_as_clangs(self) -> None:
        flags = [
            "-O3",
            "--use_fast_math",
            "--expt-relaxed-constexpr",
            "-gencode",
            "arch=compute_80,code=sm_80",
        ]
        built = setuptools.Extension("scale", ["a.hip"], extra_compile_args={"nvcc": flags})
        command = extension.BuildExtension(setuptools.Distribution({"ext_modules": [built]}))
        command.extensions = [built]
        hipify_rs.install()
        # PyTorch's own method starts by checking the compiler, and there is no libtorch to go on with.
        with (
            mock.patch.object(command, "_check_abi", side_effect=LookupError),
            self.assertRaises(LookupError),
        ):
            command.build_extensions()
        converted = built.extra_compile_args["nvcc"]
        self.assertEqual(converted.count("-fgpu-approx-transcendentals"), 1)
        self.write("empty.hip", "")
        hipcc = Path(os.environ["ROCM_HOME"]).parent / "bin/hipcc"
        subprocess.run([hipcc, *converted, "-fsyntax-only", "empty.hip"], check=True)

        with (
            mock.patch.object(extension, "_write_ninja_file") as write,
            mock.patch.object(extension, "_get_rocm_arch_flags", return_value=[]),
            mock.patch.object(extension, "_prepare_ldflags", return_value=[]),
            mock.patch.object(extension, "get_compiler_abi_compatibility_and_version"),
            mock.patch.object(extension, "verify_ninja_availability"),
            mock.patch.object(extension, "_run_ninja_build"),
            mock.patch.object(extension, "_import_module_from_library"),
        ):
            extension.load("flags", list(SOURCES), extra_cuda_cflags=flags, build_directory=str(self.build))
        self.assertEqual(write.call_args.kwargs["cuda_cflags"].count("-fgpu-approx-transcendentals"), 1)
        self.assertNotIn("--use_fast_math", write.call_args.kwargs["cuda_cflags"])

    def test_load_builds_our_outputs_and_cleans_up(self) -> None:
        def build(sources: list[str], **_: object) -> None:
            outputs.update({Path(source).name: Path(source).read_text() for source in sources})

        before = self.files()
        outputs: dict[str, str] = {}
        # There is no libtorch to link with or to load.
        with (
            mock.patch.object(extension, "_write_ninja_file_and_build_library", build),
            mock.patch.object(extension, "_import_module_from_library"),
        ):
            folders = {
                "extra_include_paths": [str(self.project / "csrc/include")],
                "build_directory": str(self.build),
            }
            extension.load("scale", list(SOURCES), keep_intermediates=False, **folders)
        self.assertIn("_torch_hipify/include", outputs["scale_hip.hip"])
        self.assertEqual(self.files(), before)
