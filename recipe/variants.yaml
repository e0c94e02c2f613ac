# What conda-forge's own pinning would give the recipe.
python: ["3.12"]
cxx_compiler_version:
  - if: linux
    then: 14
    else: 19
c_stdlib:
  - if: linux
    then: sysroot
    else: macosx_deployment_target
c_stdlib_version:
  - if: linux
    then: "2.17"
    else: "13.0"
