/* SMBIOS strings that name an operator, whether the machine is a VM or not. */
#include "signatures/signatures.h"

#define WHEN(field, pattern) .match = {HVP_##field, pattern}
#define AND(field, pattern)  .also = {HVP_##field, pattern}

/* The first match wins, so operators come before the software that they run. */
const hvp_smbios_cloud hvp_smbios_clouds[] = {
    {WHEN(SYSTEM_VENDOR, "Amazon EC2"), .cloud = CLOUD_AWS},
    {WHEN(BIOS_VENDOR, "Amazon EC2"), .cloud = CLOUD_AWS},
    {WHEN(BIOS_VERSION, "*.amazon"), .cloud = CLOUD_AWS},
    {WHEN(CHASSIS_ASSET_TAG, HVP_AZURE_ASSET_TAG), .cloud = CLOUD_AZURE},
    {WHEN(SYSTEM_PRODUCT, "Google Compute Engine"), .cloud = CLOUD_GCP},
    {WHEN(SYSTEM_SERIAL, "GoogleCloud-*"), .cloud = CLOUD_GCP},
    {WHEN(CHASSIS_ASSET_TAG, "OracleCloud.com"), .cloud = CLOUD_ORACLE},
    {WHEN(SYSTEM_PRODUCT, "Alibaba Cloud ECS"), .cloud = CLOUD_ALIBABA},
    {WHEN(SYSTEM_VENDOR, "Alibaba Cloud"), .cloud = CLOUD_ALIBABA},
    {WHEN(SYSTEM_VENDOR, "DigitalOcean"), .cloud = CLOUD_DIGITALOCEAN},
    {WHEN(SYSTEM_VENDOR, "Hetzner"), .cloud = CLOUD_HETZNER},
    {WHEN(SYSTEM_VENDOR, "Vultr"), .cloud = CLOUD_VULTR},
    {WHEN(SYSTEM_VENDOR, "Linode"), .cloud = CLOUD_LINODE},
    {WHEN(SYSTEM_VENDOR, "Akamai"), .cloud = CLOUD_LINODE},
    {WHEN(SYSTEM_VENDOR, "Scaleway"), .cloud = CLOUD_SCALEWAY},
    {WHEN(SYSTEM_VENDOR, "UpCloud"), .cloud = CLOUD_UPCLOUD},
    {WHEN(SYSTEM_VENDOR, "OVHcloud"), .cloud = CLOUD_OVH},
    {WHEN(BIOS_VERSION, "*ionos*"), .cloud = CLOUD_IONOS},
    {WHEN(SYSTEM_VENDOR, "netcup"), .cloud = CLOUD_NETCUP},
    {WHEN(SYSTEM_PRODUCT, "OxVM"), AND(SYSTEM_VENDOR, "Oxide*"), .cloud = CLOUD_OXIDE},
    {WHEN(SYSTEM_VENDOR, "Yandex"), .cloud = CLOUD_YANDEX},
    {WHEN(CHASSIS_ASSET_TAG, "HUAWEICLOUD"), .cloud = CLOUD_HUAWEI},
    {WHEN(CHASSIS_ASSET_TAG, "OpenTelekomCloud"), .cloud = CLOUD_OPENTELEKOM},
    {WHEN(CHASSIS_ASSET_TAG, "SAP CCloud VM"), .cloud = CLOUD_SAP},
    {WHEN(CHASSIS_ASSET_TAG, "Samsung Cloud Platform"), .cloud = CLOUD_SAMSUNG},
    {WHEN(SYSTEM_VENDOR, "NWCS"), .cloud = CLOUD_NWCS},
    {WHEN(SYSTEM_VENDOR, "e24cloud"), .cloud = CLOUD_E24CLOUD},
    {WHEN(SYSTEM_VENDOR, "Tilaa"), .cloud = CLOUD_TILAA},
    {WHEN(SYSTEM_VENDOR, "3DS Outscale"), .cloud = CLOUD_OUTSCALE},
    {WHEN(SYSTEM_PRODUCT, "CloudCIX"), .cloud = CLOUD_CLOUDCIX},
    {WHEN(SYSTEM_PRODUCT, "Exoscale*"), .cloud = CLOUD_EXOSCALE},
    {WHEN(SYSTEM_PRODUCT, "CloudSigma"), .cloud = CLOUD_CLOUDSIGMA},
    {WHEN(SYSTEM_SERIAL, "*.brightbox.com"), .cloud = CLOUD_BRIGHTBOX},
    {WHEN(CHASSIS_ASSET_TAG, "*.zstack.io"), .cloud = CLOUD_ZSTACK},
    {WHEN(SYSTEM_PRODUCT, "SmartDC*"), .cloud = CLOUD_SMARTDC},
    {WHEN(SYSTEM_PRODUCT, "CloudStack*"), .cloud = CLOUD_CLOUDSTACK},
    {WHEN(SYSTEM_PRODUCT, "OpenStack Nova"), .cloud = CLOUD_OPENSTACK},
    {WHEN(SYSTEM_PRODUCT, "OpenStack Compute"), .cloud = CLOUD_OPENSTACK},
    {WHEN(CHASSIS_ASSET_TAG, "OpenStack Nova"), .cloud = CLOUD_OPENSTACK},
    {WHEN(CHASSIS_ASSET_TAG, "OpenStack Compute"), .cloud = CLOUD_OPENSTACK},
    {.match = {0}},
};

const hvp_smbios_cloud hvp_smbios_metal[] = {
    {WHEN(SYSTEM_PRODUCT, "*.metal"), AND(SYSTEM_VENDOR, "Amazon EC2"), .cloud = CLOUD_AWS},
    {WHEN(SYSTEM_PRODUCT, "*.metal-*"), AND(SYSTEM_VENDOR, "Amazon EC2"), .cloud = CLOUD_AWS},
    {WHEN(SYSTEM_SERIAL, "GoogleCloud-BM-*"), .cloud = CLOUD_GCP},
    {WHEN(BIOS_VENDOR, "Google LLC"), AND(SYSTEM_PRODUCT, "Google Compute Engine"),
     .cloud = CLOUD_GCP},
    {WHEN(BIOS_VENDOR, "* + Google"), AND(SYSTEM_PRODUCT, "Google Compute Engine"),
     .cloud = CLOUD_GCP},
    {.match = {0}},
};
