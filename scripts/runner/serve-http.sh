# shellcheck shell=bash
# The web server of --boot http. It serves the files under HVPROBE_HTTP_ROOT to one connection,
# which QEMU puts on standard input and output, so no port is opened on the host.
export LC_ALL=C
exec 2>/dev/null # QEMU would send that to the guest too

# reply STATUS LENGTH [TYPE]
reply() {
    printf 'HTTP/1.1 %s\r\nContent-Length: %s\r\nContent-Type: %s\r\n\r\n' \
        "$1" "$2" "${3:-application/octet-stream}"
}

# Prints the path in a request's target, without its query and with %XX decoded.
path_of() {
    local path=${1%%\?*}
    path=${path//\\/%5C}
    printf %b "${path//%/\\x}"
}

serve() {
    local method=$1 file type=''
    file=$HVPROBE_HTTP_ROOT/$(path_of "$2")
    if [[ $method != GET && $method != HEAD ]]; then
        reply '405 Method Not Allowed' 0
        cat >/dev/null # closing with the body unread would reset the connection
    elif [[ ${file#"$HVPROBE_HTTP_ROOT"}/ == */../* || ! -f $file ]]; then
        reply '404 Not Found' 0
    else
        [[ $file != *.efi ]] || type=application/efi # or the firmware will not start it
        reply '200 OK' "$(stat -c %s -- "$file")" "$type"
        [[ $method == HEAD ]] || cat -- "$file"
    fi
}

while read -r method target _; do
    while read -r header && [[ -n ${header%$'\r'} ]]; do :; done
    serve "$method" "$target"
done
