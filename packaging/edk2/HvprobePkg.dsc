## @file
#  Builds HvprobeLib and its example, with nothing else but MdePkg.
##

[Defines]
  DSC_SPECIFICATION       = 1.27
  PLATFORM_NAME           = HvprobePkg
  PLATFORM_GUID           = e4bff354-b61c-448f-b029-db94569fc094
  PLATFORM_VERSION        = 1.0
  OUTPUT_DIRECTORY        = Build/HvprobePkg
  SUPPORTED_ARCHITECTURES = IA32|X64|AARCH64|RISCV64
  BUILD_TARGETS           = DEBUG|RELEASE

!include MdePkg/MdeLibs.dsc.inc

[LibraryClasses]
  HvprobeLib|HvprobePkg/HvprobeLib.inf

  BaseLib|MdePkg/Library/BaseLib/BaseLib.inf
  BaseMemoryLib|MdePkg/Library/BaseMemoryLib/BaseMemoryLib.inf
  DebugLib|MdePkg/Library/BaseDebugLibNull/BaseDebugLibNull.inf
  DevicePathLib|MdePkg/Library/UefiDevicePathLib/UefiDevicePathLib.inf
  MemoryAllocationLib|MdePkg/Library/UefiMemoryAllocationLib/UefiMemoryAllocationLib.inf
  PcdLib|MdePkg/Library/BasePcdLibNull/BasePcdLibNull.inf
  PrintLib|MdePkg/Library/BasePrintLib/BasePrintLib.inf
  UefiApplicationEntryPoint|MdePkg/Library/UefiApplicationEntryPoint/UefiApplicationEntryPoint.inf
  UefiBootServicesTableLib|MdePkg/Library/UefiBootServicesTableLib/UefiBootServicesTableLib.inf
  UefiLib|MdePkg/Library/UefiLib/UefiLib.inf
  UefiRuntimeServicesTableLib|MdePkg/Library/UefiRuntimeServicesTableLib/UefiRuntimeServicesTableLib.inf

[Components]
  HvprobePkg/Example/Example.inf
