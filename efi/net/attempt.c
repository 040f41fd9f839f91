#include "attempt.h"

#include "drivers.h"

#define NETWORK_UNREACHABLE EFIERR(100)
#define HOST_UNREACHABLE    EFIERR(101)

enum {
    DNS_WAIT_MILLISECONDS = 4000
};

static void fail(attempt *trial, const char *fault)
{
    trial->has_failed = true;
    trial->fault = fault;
}

static void enter(attempt *trial, stage next, const char *if_time_runs_out)
{
    trial->reached = next;
    trial->fault = if_time_runs_out;
}

static bool is_for_tftp(const attempt *trial)
{
    return !trial->url || trial->url->scheme == HVP_SCHEME_TFTP;
}

static bool needs_lookup(const attempt *trial)
{
    return trial->url && !trial->url->address.size;
}

bool is_on_link(const attempt *trial)
{
    return hvp_same_prefix(&trial->from.address, &trial->server, trial->from.prefix_length);
}

static void connect_to_server(attempt *trial)
{
    trial->reached = STAGE_ROUTE;
    if (trial->kind == IPV4 && !is_on_link(trial) && !trial->from.router.size) {
        fail(trial, "the server is unreachable: it is on another subnet, and there is no router");
    } else if (is_for_tftp(trial)) {
        enter(trial, STAGE_REACHED, NULL);
    } else {
        enter(trial, STAGE_CONNECTION, "timed out connecting to the server");
        trial->socket = tcp_open(&trial->from, &trial->server, trial->url->port);
        if (!trial->socket)
            fail(trial, "the firmware's TCP driver cannot connect to that address");
    }
}

static void use_station(attempt *trial)
{
    end_lease_request(&trial->lease);
    enter(trial, STAGE_LOOKUP, "the DNS server did not answer in time");
    const char *fault = NULL;
    if (needs_lookup(trial))
        fault = start_lookup(&trial->query, &trial->from, trial->url->host);
    else
        trial->server = trial->url ? trial->url->address : trial->from.boot_server;
    if (trial->server.size)
        connect_to_server(trial);
    else if (fault || !trial->url)
        fail(trial, fault ? fault : "the DHCP server names no boot server");
}

static void start_drivers(attempt *trial)
{
    bool is_ipv4 = trial->kind == IPV4;
    driver tcp = is_ipv4 ? DRIVER_TCP4 : DRIVER_TCP6,
           tftp = is_ipv4 ? DRIVER_MTFTP4 : DRIVER_MTFTP6;
    if (!start_driver(trial->card, is_for_tftp(trial) ? tftp : tcp))
        fail(trial, is_ipv4 ? "the firmware's IPv4 stack is off or incomplete; see firmware setup"
                            : "the firmware's IPv6 stack is off or incomplete; see firmware setup");
    else if (is_ipv4 && find_ipv4_station(trial->card, &trial->from))
        use_station(trial);
    else
        enter(trial, STAGE_LINK, "timed out starting the network drivers");
}

static bool obtain_ipv6(attempt *trial)
{
    bool link_local = trial->url && hvp_is_link_local(&trial->url->address);
    if (!find_ipv6_station(trial->card, link_local, &trial->from)) {
        if (has_link(trial->card) && !link_local)
            request_ipv6(trial->card);
        set_deadline(&trial->dns_wait, DNS_WAIT_MILLISECONDS);
        return false;
    }
    /* An address from a router comes a moment before the DNS server from DHCPv6. */
    return !needs_lookup(trial) || trial->from.dns_server.size || has_passed(&trial->dns_wait);
}

static void wait_for_address(attempt *trial)
{
    if (!has_link(trial->card))
        enter(trial, STAGE_LINK, "no network card has a link");
    else if (trial->kind == IPV4)
        enter(trial, STAGE_ADDRESS, "no DHCP server answered in time");
    else
        enter(trial, STAGE_ADDRESS, "no IPv6 router or DHCPv6 server gave an address in time");
    if (trial->kind == IPV4 ? lease_ipv4(&trial->lease, trial->card, &trial->from)
                            : obtain_ipv6(trial))
        use_station(trial);
}

static void wait_for_answer(attempt *trial)
{
    if (!trial->query.client.done)
        return;
    const char *fault = read_answer(&trial->query, trial->kind, &trial->server);
    trial->is_name_of_other_family = lacks_family(&trial->query);
    end_lookup(&trial->query);
    if (fault)
        fail(trial, fault);
    else
        connect_to_server(trial);
}

static void wait_for_connection(attempt *trial)
{
    EFI_STATUS status = tcp_connection_status(trial->socket);
    trial->was_refused = status == EFI_CONNECTION_RESET || status == EFI_CONNECTION_REFUSED;
    if (!EFI_ERROR(status))
        enter(trial, STAGE_REACHED, NULL);
    else if (trial->was_refused)
        fail(trial, "the connection was refused");
    else if (status == NETWORK_UNREACHABLE || status == HOST_UNREACHABLE)
        fail(trial, "the server is unreachable");
    else if (status != EFI_NOT_READY)
        fail(trial, status == EFI_TIMEOUT ? trial->fault : "the connection failed");
}

void advance(attempt *trial)
{
    static void (*const steps[])(attempt *) = {
        [STAGE_DRIVERS] = start_drivers,          [STAGE_LINK] = wait_for_address,
        [STAGE_ADDRESS] = wait_for_address,       [STAGE_LOOKUP] = wait_for_answer,
        [STAGE_CONNECTION] = wait_for_connection, [STAGE_REACHED] = NULL,
    };
    if (!trial->has_failed && steps[trial->reached])
        steps[trial->reached](trial);
}

void end_attempt(attempt *trial)
{
    end_lease_request(&trial->lease);
    end_lookup(&trial->query);
    end_deadline(&trial->dns_wait);
    tcp_close(trial->socket);
    trial->socket = NULL;
}
