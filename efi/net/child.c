#include "child.h"

static void EFIAPI mark_done(EFI_EVENT event, void *context)
{
    (void)event;
    ((child *)context)->done = true;
}

bool open_child(EFI_HANDLE card, const EFI_GUID *service, const EFI_GUID *protocol, child *made)
{
    *made = (child){0};
    EFI_SERVICE_BINDING *binding = hvp_protocol(card, service);
    if (!binding || EFI_ERROR(binding->CreateChild(binding, &made->handle)))
        return false;
    made->service = binding;
    made->protocol = hvp_protocol(made->handle, protocol);
    if (made->protocol && !EFI_ERROR(hvp_boot->CreateEvent(EVT_NOTIFY_SIGNAL, TPL_CALLBACK,
                                                           mark_done, made, &made->event)))
        return true;
    close_child(made);
    return false;
}

void close_child(child *made)
{
    /* In this order, because destroying the child may still signal the event. */
    if (made->service)
        made->service->DestroyChild(made->service, made->handle);
    if (made->event)
        hvp_boot->CloseEvent(made->event);
    *made = (child){0};
}
