/* Events, timers and the watchdog, on a clock that jumps to whatever happens next. */
#include "firmware.h"

#define NEVER    UINT64_MAX
#define FOR_EVER SECONDS(86400) /* a day */

enum {
    POLL_MICROSECONDS = 100, /* what each look at an event costs, so that polling loops end */
    TICKS_PER_MICROSECOND = 10,
};

typedef struct event {
    bool open, signalled;
    UINT32 type;
    EFI_EVENT_NOTIFY notify;
    void *context;
    uint64_t due, period;
} event;

struct fake_clock fake_clock = {.watchdog = SECONDS(300)};

static event events[64];
static EFI_TPL level = TPL_APPLICATION;

static event *open_event(EFI_EVENT handle)
{
    event *found = handle;
    assert_true(found >= events && found < events + HVP_COUNT(events) && found->open);
    return found;
}

static EFI_STATUS EFIAPI fire_event(EFI_EVENT handle)
{
    event *self = open_event(handle);
    if (self->type & EVT_NOTIFY_SIGNAL)
        self->notify(self, self->context);
    else
        self->signalled = true;
    return EFI_SUCCESS;
}

static event *next_timer(void)
{
    static event none = {.due = NEVER};
    event *next = &none;
    for (event *at = events; at < events + HVP_COUNT(events); at++)
        if (at->open && at->due < next->due)
            next = at;
    return next;
}

void pass_time(uint64_t microseconds)
{
    uint64_t end = fake_clock.now + microseconds;
    if (fake_clock.watchdog && fake_clock.watchdog <= end) {
        fake_clock.now = fake_clock.watchdog;
        end_boot(WATCHDOG_FIRED);
    }
    if (end > FOR_EVER)
        end_boot(WAITED_FOR_EVER);
    for (event *timer = next_timer(); timer->due <= end; timer = next_timer()) {
        fake_clock.now = timer->due;
        timer->due = timer->period ? timer->due + timer->period : NEVER;
        fire_event(timer);
    }
    fake_clock.now = end;
}

static EFI_STATUS EFIAPI create_event(UINT32 type, EFI_TPL notify_level, EFI_EVENT_NOTIFY notify,
                                      void *context, EFI_EVENT *handle)
{
    (void)notify_level;
    for (event *at = events; at < events + HVP_COUNT(events); at++) {
        if (at->open)
            continue;
        *at = (event){true, false, type, notify, context, NEVER, 0};
        *handle = at;
        fake_clock.open_events++;
        return EFI_SUCCESS;
    }
    return EFI_OUT_OF_RESOURCES;
}

static EFI_STATUS EFIAPI close_event(EFI_EVENT handle)
{
    open_event(handle)->open = false;
    fake_clock.open_events--;
    return EFI_SUCCESS;
}

static EFI_STATUS EFIAPI set_timer(EFI_EVENT handle, EFI_TIMER_DELAY kind, UINT64 ticks)
{
    event *self = open_event(handle);
    uint64_t delay = ticks ? (ticks + TICKS_PER_MICROSECOND - 1) / TICKS_PER_MICROSECOND : 1;
    if (!(self->type & EVT_TIMER))
        return EFI_INVALID_PARAMETER;
    self->due = kind == TimerCancel ? NEVER : fake_clock.now + delay;
    self->period = kind == TimerPeriodic ? delay : 0;
    return EFI_SUCCESS;
}

static EFI_STATUS EFIAPI check_event(EFI_EVENT handle)
{
    event *self = open_event(handle);
    if (self->type & EVT_NOTIFY_SIGNAL)
        return EFI_INVALID_PARAMETER;
    pass_time(POLL_MICROSECONDS);
    if (!self->signalled && self->type & EVT_NOTIFY_WAIT)
        self->notify(self, self->context);
    bool signalled = self->signalled;
    self->signalled = false;
    return signalled ? EFI_SUCCESS : EFI_NOT_READY;
}

static EFI_STATUS EFIAPI wait_for_event(UINTN count, EFI_EVENT *handles, UINTN *index)
{
    for (;;) {
        for (*index = 0; *index < count; ++*index) {
            EFI_STATUS status = check_event(handles[*index]);
            if (status != EFI_NOT_READY)
                return status;
        }
        bool pending = false; /* a timer may have fired while a later event was checked */
        for (UINTN i = 0; i < count; i++)
            pending |= open_event(handles[i])->signalled;
        uint64_t next = hvp_min(hvp_min(next_timer()->due, next_key_time()), FOR_EVER + 1);
        if (!pending && next > fake_clock.now)
            pass_time(next - fake_clock.now);
    }
}

static EFI_STATUS EFIAPI stall(UINTN microseconds)
{
    pass_time(microseconds);
    return EFI_SUCCESS;
}

static EFI_STATUS EFIAPI set_watchdog(UINTN seconds, UINT64 code, UINTN size, CHAR16 *data)
{
    (void)code, (void)size, (void)data;
    fake_clock.watchdog = seconds ? fake_clock.now + SECONDS(seconds) : 0;
    return EFI_SUCCESS;
}

static EFI_TPL EFIAPI raise_level(EFI_TPL higher)
{
    EFI_TPL old = level;
    assert_true(higher >= level);
    level = higher;
    return old;
}

static void EFIAPI restore_level(EFI_TPL old)
{
    assert_true(old <= level);
    level = old;
}

static EFI_STATUS EFIAPI get_time(EFI_TIME *time, EFI_TIME_CAPABILITIES *capabilities)
{
    (void)capabilities;
    uint64_t seconds = fake_clock.now / SECONDS(1);
    *time = (EFI_TIME){.Year = 2024, .Month = 2, .Day = 29, .TimeZone = EFI_UNSPECIFIED_TIMEZONE};
    time->Hour = seconds / 3600 % 24;
    time->Minute = seconds / 60 % 60;
    time->Second = seconds % 60;
    return EFI_SUCCESS;
}

void start_clock(void)
{
    fake_boot.CreateEvent = create_event;
    fake_boot.CloseEvent = close_event;
    fake_boot.SignalEvent = fire_event;
    fake_boot.CheckEvent = check_event;
    fake_boot.WaitForEvent = wait_for_event;
    fake_boot.SetTimer = set_timer;
    fake_boot.Stall = stall;
    fake_boot.SetWatchdogTimer = set_watchdog;
    fake_boot.RaiseTPL = raise_level;
    fake_boot.RestoreTPL = restore_level;
    fake_runtime.GetTime = get_time;
}
