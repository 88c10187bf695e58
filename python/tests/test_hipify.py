"""The package's functions, with no PyTorch."""

import json
import os
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from project import REPOSITORY, ProjectTest

import hipify_rs
from hipify_rs import hipify


class Results(ProjectTest):
    def test_paths_and_statuses(self) -> None:
        expected = {
            "csrc/binding.cpp": "csrc/binding_hip.cpp [ok]",
            "csrc/include/scale.h": "csrc/include/scale_hip.h [ok]",
            "csrc/plain.cpp": "csrc/plain.cpp [skipped, no changes]",
            "csrc/include/limits_of_ours.h": "csrc/include/limits_of_ours.h [skipped, no changes]",
            "csrc/scale_cuda.cu": "csrc/scale_hip.hip [ok]",
            "csrc/cuda/lanes.cuh": "csrc/hip/lanes.cuh [ok]",
        }
        self.assertEqual(self.table(hipify(**self.as_setup_py())), expected)
        self.assertIn("csrc/scale_hip.hip [ok]\n", self.stdout.getvalue())
        self.assert_includes_resolve(self.project / "csrc/scale_hip.hip", self.project / "csrc/include")

        written = (self.project / "csrc/scale_hip.hip").stat().st_mtime_ns
        again = {key: row.replace("[ok]", "[skipped, already hipified]") for key, row in expected.items()}
        self.assertEqual(self.table(hipify(**self.as_setup_py())), again)
        self.assertEqual((self.project / "csrc/scale_hip.hip").stat().st_mtime_ns, written)

    def test_helpers_foresee_the_names(self) -> None:
        for line in (REPOSITORY / "fixtures/pytorch/file-names.txt").read_text().splitlines()[1:]:
            path, *expected = line.split()
            self.assertEqual([hipify_rs.get_hip_file_path(path, flag) for flag in (True, False)], expected)

    def test_version_is_the_crates(self) -> None:
        crate = tomllib.loads((REPOSITORY / "Cargo.toml").read_text())["package"]
        self.assertEqual(hipify_rs.__version__, crate["version"])

    def test_bytes_and_line_numbers_are_kept(self) -> None:
        (self.project / "a.cu").write_bytes(b"\xef\xbb\xbf// caf\xe9\r\n#include <cuda_runtime.h>\r\n")
        hipify(**self.as_setup_py("a.cu"))
        output = (self.project / "a.hip").read_bytes()
        self.assertTrue(output.startswith(b"\xef\xbb\xbf// !!!"), output)
        self.assertIn(b"\r\n#line 1\r\n// caf\xe9\r\n", output)
        self.assertTrue(output.endswith(b"\r\n#line 2\r\n#include <hip/hip_runtime.h>\r\n"), output)

    def test_a_copy_follows_the_project_and_keeps_edits(self) -> None:
        def run() -> None:
            hipify(self.project, output_directory=self.build, is_pytorch_extension=True)

        run()
        self.write("csrc/include/scale.h", "cudaEvent_t edited();\n")
        run()
        self.assertIn("hipEvent_t edited", (self.build / "csrc/include/scale_hip.h").read_text())
        (self.build / "csrc/plain.cpp").write_text("// a fix\n")
        with self.assertRaisesRegex(hipify_rs.InputError, "plain.cpp: edited"):
            run()
        self.assertEqual((self.build / "csrc/plain.cpp").read_text(), "// a fix\n")

    def test_no_output_takes_another_files_name(self) -> None:
        by_hand = self.write("csrc/scale_hip.hip", "// written by hand\n")
        self.write("a.cpp", "cudaEvent_t first;\n")
        self.write("a_cuda.cpp", "cudaEvent_t second;\n")
        table = self.table(hipify(**self.as_setup_py("csrc/scale_cuda.cu", "a.cpp", "a_cuda.cpp")))
        self.assertEqual(table["csrc/scale_cuda.cu"], "csrc/scale_hip_hip.hip [ok]")
        self.assertEqual([table["a_cuda.cpp"], table["a.cpp"]], ["a_hip.cpp [ok]", "a_hip_hip.cpp [ok]"])
        self.assertEqual(by_hand.read_text(), "// written by hand\n")
        self.assertIn("scale_hip.hip is another file's name", self.stderr.getvalue())

    def test_installed_and_ignored_headers_are_left_alone(self) -> None:
        for name in ("rocm/hip/hip_version.h", "rocm/library.h", "vendor/other.h"):
            self.write(name, "__global__ void kernel(cudaEvent_t);\n")
        self.write("a.cu", '#include <library.h>\n#include "vendor/other.h"\ncudaEvent_t event;\n')
        keywords = self.as_setup_py("a.cu")
        keywords.update(header_include_dirs=["rocm"], ignores=["*/vendor/*"])
        self.assertEqual(self.table(hipify(**keywords)), {"a.cu": "a.hip [ok]"})

    def test_a_custom_map_comes_first(self) -> None:
        self.write("a.cu", "#include <cuda_bf16.h>\nour_stream stream; int our_streams;\n")
        replacements = {"<cuda_bf16.h>": '"ours.h"', "our_stream": "cudaStream_t"}
        custom_map = self.write("map.json", json.dumps({"custom_map": replacements}))
        hipify(**self.as_setup_py("a.cu"), custom_map_list=custom_map)
        self.assertIn('"ours.h"\nhipStream_t stream; int our_streams;', (self.project / "a.hip").read_text())


class Builds(ProjectTest):
    def test_a_read_only_package_is_translated_into_the_build_folder(self) -> None:
        self.write("csrc/binding.cpp", '#include "scale.h"\n#include "table.def"\n')
        self.write("csrc/table.def", "int table[4];\n")
        folders = [self.project, *(path for path in self.project.rglob("*") if path.is_dir())]
        for folder in folders:
            folder.chmod(0o555)
            self.addCleanup(folder.chmod, 0o755)
        before = set(self.project.rglob("*"))
        results = hipify(**self.as_load())
        self.assertEqual(set(self.project.rglob("*")), before)
        for source in ("csrc/scale_cuda.cu", "csrc/binding.cpp"):
            output = Path(results[str(self.project / source)].hipified_path or "")
            self.assertTrue(output.is_relative_to(self.build), output)
            self.assert_includes_resolve(output, self.project / "csrc/include")

        with self.assertRaisesRegex(hipify_rs.InputError, "name a writable folder"):
            hipify(**self.as_setup_py())
        copy = self.scratch / "copy"
        hipify(
            self.project,
            output_directory=copy,
            header_include_dirs=["csrc/include"],
            is_pytorch_extension=True,
        )
        self.assert_includes_resolve(copy / "csrc/scale_hip.hip", copy / "csrc/include")

    def test_builds_at_once_leave_what_one_alone_leaves(self) -> None:
        def run(number: int) -> None:
            # Ranks share a build folder, and ops have one each.
            folder = self.build / str(number % 2)
            folder.mkdir(exist_ok=True)
            hipify(**self.as_load(project_directory=folder, output_directory=folder))
            self.assert_includes_resolve(self.project / "csrc/scale_hip.hip", self.project / "csrc/include")
            hipify(
                self.project / "csrc/cuda", output_directory=self.scratch / "copy", is_pytorch_extension=True
            )

        run(0)
        run(1)
        alone = self.files()
        self.reset()
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(run, range(8)))
        self.assertEqual(self.files(), alone)

    def test_a_build_that_does_not_read_a_header_leaves_its_output(self) -> None:
        self.write("csrc/include/device.h", "__device__ inline int one(cudaEvent_t) { return 1; }\n")
        user = self.write("user.cu", '#include "device.h"\n')
        hipify(**self.as_load(extra_files=[user]))
        table = self.table(hipify(**self.as_load()))
        self.assertEqual(
            table["csrc/include/device.h"], "csrc/include/device_hip.h [skipped, already hipified]"
        )

    def test_a_linked_folder_reaches_the_compatibility_headers(self) -> None:
        (self.project / "csrc").rename(self.build / "csrc")
        (self.project / "csrc").symlink_to(self.build / "csrc")
        hipify(**self.as_setup_py())
        self.assert_includes_resolve(self.project / "csrc/scale_hip.hip", self.project / "csrc/include")

    def test_a_cleaner_removes_only_what_was_generated(self) -> None:
        before = self.files()
        with hipify_rs.GeneratedFileCleaner() as cleaner:
            hipify(**self.as_load(), clean_ctx=cleaner)
            cleaner.makedirs(self.build / "a/b")
            for path in (self.build / "a/b/c", self.project / "csrc/plain.cpp"):
                cleaner.open(path, "a").close()
            self.assertTrue((self.project / "csrc/hip/lanes.cuh").is_file())
        self.assertEqual(self.files(), before)


class Findings(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("csrc/include/gemm.h", "\n#include <cutlass/cutlass.h>\n")
        self.gemm = self.write("gemm.cu", '#include "gemm.h"\n')

    def test_scan_says_why_an_extension_cannot_build(self) -> None:
        before, folders = self.files(), [self.project / "csrc/include"]
        (found,) = hipify_rs.scan([self.gemm], folders)
        self.assertEqual(found[:3], (str(folders[0] / "gemm.h"), 2, "unsupported-header"))
        self.assertTrue(found.blocks)
        self.assertEqual(hipify_rs.scan([self.project / "csrc/scale_cuda.cu"], folders), [])
        self.assertEqual(self.files(), before)

    def test_warnings_are_for_the_files_that_are_built(self) -> None:
        hipify(**self.as_load())
        self.assertEqual(self.stderr.getvalue(), "")
        hipify(**self.as_setup_py("gemm.cu"))
        self.assertIn("gemm.h:2", self.stderr.getvalue())
        self.write("hipify.toml", 'deny = ["unsupported-header"]\n')
        with self.assertRaisesRegex(hipify_rs.InputError, "1 diagnostic denied"):
            hipify(**self.as_setup_py("gemm.cu"))

    def test_code_for_32_lanes_is_named_only_beside_code_for_the_hardware(self) -> None:
        text = "__device__ int f(int x) { return __shfl_sync(0xffffffff, x, 0) + threadIdx.x % 32; }\n"
        narrow, wide = self.write("a.cu", text), self.write("b.cu", "int lanes = C10_WARP_SIZE;\n")
        self.assertEqual(hipify_rs.scan([narrow]), [])
        self.assertEqual([found.code for found in hipify_rs.scan([narrow, wide])], ["warp-width"])

    def test_a_width_that_the_build_defines_is_the_hardwares(self) -> None:
        text = "__device__ int f(int x) { return __shfl_sync(0xffffffff, x, 0) + threadIdx.x % 32; }\n"
        width = "#ifdef USE_ROCM\nconst int n = WAVE_LANES;\n#else\nconst int n = 32;\n#endif\n"
        sources = [self.write("a.cu", text), self.write("b.cu", width + "__global__ void k() {}\n")]
        self.assertEqual([found.code for found in hipify_rs.scan(sources)], ["warp-width"])

    def test_bad_input_names_its_cause(self) -> None:
        with self.assertRaisesRegex(FileNotFoundError, "absent.cu"):
            hipify(**self.as_setup_py("absent.cu"))
        with self.assertRaisesRegex(hipify_rs.InputError, "absent: the project directory"):
            hipify(self.project / "absent")
        with self.assertRaisesRegex(hipify_rs.InputError, "map.json: missing field `custom_map`"):
            hipify(**self.as_setup_py(), custom_map_list=self.write("map.json", "{}"))
        with self.assertRaisesRegex(hipify_rs.InputError, "bad arguments"):
            hipify(os.fsdecode(b"caf\xe9"))
        own = self.write("torch/a.cu", "cudaEvent_t event;\n")
        with self.assertRaisesRegex(hipify_rs.InputError, "would overwrite it"):
            hipify(self.project, output_directory=self.project)
        self.assertEqual(own.read_text(), "cudaEvent_t event;\n")
