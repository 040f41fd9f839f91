#include "network.h"

enum {
    TICKS_PER_MILLISECOND = 10000,
    POLL_MICROSECONDS = 1000,
    PCI_BASE_CLASS = 0x0B,
    PCI_CLASS_NETWORK = 2,
};

const EFI_GUID tcp4_service_guid = {
    0x00720665, 0x67eb, 0x4a99, {0xba, 0xf7, 0xd3, 0xc3, 0x3a, 0x1c, 0x7c, 0xc9}};

bool start_deadline(deadline *limit, unsigned milliseconds)
{
    *limit = (deadline){0};
    limit->passed = EFI_ERROR(hvp_boot->CreateEvent(EVT_TIMER, 0, NULL, NULL, &limit->timer)) ||
                    EFI_ERROR(hvp_boot->SetTimer(limit->timer, TimerRelative,
                                                 (UINT64)milliseconds * TICKS_PER_MILLISECOND));
    return !limit->passed;
}

void end_deadline(deadline *limit)
{
    if (limit->timer)
        hvp_boot->CloseEvent(limit->timer);
}

bool keep_waiting(deadline *limit)
{
    hvp_boot->Stall(POLL_MICROSECONDS);
    limit->passed = limit->passed || hvp_boot->CheckEvent(limit->timer) != EFI_NOT_READY;
    return !limit->passed;
}

static void EFIAPI mark_done(EFI_EVENT event, void *context)
{
    (void)event;
    ((child *)context)->done = true;
}

bool open_child(EFI_HANDLE card, const EFI_GUID *service, const EFI_GUID *protocol, child *made)
{
    *made = (child){.service = hvp_protocol(card, service)};
    if (!made->service || EFI_ERROR(made->service->create_child(made->service, &made->handle)))
        return false;
    made->protocol = hvp_protocol(made->handle, protocol);
    if (made->protocol && !EFI_ERROR(hvp_boot->CreateEvent(EVT_NOTIFY_SIGNAL, TPL_CALLBACK,
                                                           mark_done, made, &made->event)))
        return true;
    close_child(made);
    return false;
}

void close_child(child *made)
{
    /* In this order: destroying the child may still signal the event. */
    made->service->destroy_child(made->service, made->handle);
    if (made->event)
        hvp_boot->CloseEvent(made->event);
    made->protocol = NULL;
}

/* Network cards only: connecting everything trips over faulty drivers for other devices. */
void prepare_network(void)
{
    hvp_handles ready = hvp_handles_with(&tcp4_service_guid);
    hvp_free(ready.at);
    if (ready.count)
        return;
    hvp_handles functions = hvp_handles_with(&hvp_pci_io_guid);
    for (UINTN i = 0; i < functions.count; i++) {
        EFI_PCI_IO_PROTOCOL *pci = hvp_protocol(functions.at[i], &hvp_pci_io_guid);
        UINT8 base_class = 0;
        if (pci &&
            !EFI_ERROR(pci->Pci.Read(pci, EfiPciIoWidthUint8, PCI_BASE_CLASS, 1, &base_class)) &&
            base_class == PCI_CLASS_NETWORK)
            hvp_boot->ConnectController(functions.at[i], NULL, NULL, TRUE);
    }
    hvp_free(functions.at);
    hvp_handles cards = hvp_handles_with(&hvp_network_guid);
    for (UINTN i = 0; i < cards.count; i++)
        hvp_boot->ConnectController(cards.at[i], NULL, NULL, TRUE);
    hvp_free(cards.at);
}
