# Always rebuilt, since the result depends on which keys are given.
export SIGN_KEY SIGN_CERT SHIM CONF IMAGE_MIB

.PHONY: images
images: $(ALL_EFI) ## build/hvprobe.img (USB) and build/hvprobe.iso; see docs/secure-boot.md to sign
	scripts/setup.sh images $(if $(SIGN_KEY),sign)
	scripts/stage-boot.sh $(BUILD) $(BUILD)/boot
	scripts/make-image.sh usb $(BUILD)/boot $(BUILD)/hvprobe.img
	scripts/make-image.sh iso $(BUILD)/boot $(BUILD)/hvprobe.iso
	echo "built $(BUILD)/hvprobe.img and $(BUILD)/hvprobe.iso"
