@echo -off
# Installs only on physical machines. hvprobe.efi and installer.efi are at the root of fs0:.
fs0:
if "x%1" == "x" then
  set -v expect physical
else
  set -v expect %1
endif

hvprobe.efi --print brand >v brand
hvprobe.efi --expect %expect%
if %lasterror% == 0 then
  installer.efi autoinstall
else
  echo "This machine is %brand%, not %expect%: nothing is installed."
endif
