# Always rebuilt, since the result depends on which keys are given.
export SIGN_KEY SIGN_CERT SHIM CONF IMAGE_MIB
IMAGES ?= $(BUILD)

.PHONY: images
images: $(ALL_EFI) ## build/hvprobe.img (USB) and build/hvprobe.iso; see docs/secure-boot.md to sign
	scripts/setup.sh images $(if $(SIGN_KEY),sign)
	scripts/stage-boot.sh $(BUILD) $(IMAGES)/boot
	scripts/make-image.sh usb $(IMAGES)/boot $(IMAGES)/hvprobe.img
	scripts/make-image.sh iso $(IMAGES)/boot $(IMAGES)/hvprobe.iso
	echo "built $(IMAGES)/hvprobe.img and $(IMAGES)/hvprobe.iso"
