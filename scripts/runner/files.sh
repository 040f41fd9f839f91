# shellcheck shell=bash disable=SC2154 # the variables are those of ovmf-run.sh
# The files that go to the guest, and those that come back for --share.

# Prints the files under FOLDER that NAME can mean; each ends with a NUL. Only the guest knows what
# a %{KEY} becomes, so it matches anything.
files_matching() (
    local folder=$1 name=$2 pattern
    CDPATH='' cd -- "$folder" || return
    # shellcheck disable=SC2001 # a pattern in ${name//...} cannot say this
    pattern=$(sed 's/[][*?]/[&]/g; s/%{[^}]*}/*/g' <<<"$name")
    IFS=''
    for name in $pattern; do
        [[ ! -f $name ]] || printf '%s\0' "$name"
    done
)

# stage_file reads|includes NAME
# Copies in a file that hvprobe will read, from the shared folder or else the current one.
stage_file() {
    local kind=$1 name=${2//\\//} base=$work/tree folder path target record
    # hvprobe looks for a loader at the root too, but for an included file only beside itself.
    [[ $kind != includes || $name == /* ]] || base=$image_folder
    for folder in ${share:+"$share"} . /; do
        [[ $folder != / || $name == /* ]] || continue
        while IFS= read -rd '' path; do
            [[ /$path/ != */../* ]] || fail "name $2 by a path without \"..\""
            target=$base/$path
            if [[ -e $target ]]; then
                [[ -n ${staged[$target]:-} || $name == *%\{* ]] && continue
                fail "the runner uses the name $path itself; give your file another"
            fi
            install -D -m 644 -- "$folder/$path" "$target" || fail "cannot read $folder/$path"
            staged[$target]=yes
            [[ $kind == includes ]] || continue
            while IFS= read -rd '' record; do
                stage_file "${record%% *}" "${record#* }"
            done < <(files_named_in "$target")
        done < <(files_matching "$folder" "${name#/}")
    done
}

# Lays out all that the guest can read in $work/tree, with the image as FOLDER/NAME.
stage_tree() {
    local image_folder=$work/tree${1:+/$1} record
    local -A staged=()
    mkdir -p "$image_folder"
    cp -- "$efi" "$image_folder/$2"
    config_file >"$image_folder/hvprobe.conf"
    # The user's file may be called hvprobe.conf too, so plan-boot gives it this folder.
    [[ -z $config ]] || install -D -m 644 -- "$config" "$work/tree/user/${config##*/}"
    for record in "${reads[@]}"; do
        stage_file "${record%% *}" "${record#* }"
    done
}

# Whether the guest wrote PATH, which is relative to $work/after.
is_new() {
    [[ $1 != NvVars ]] && ! cmp -s -- "$work/after/$1" "$work/tree/$1" # NvVars is the firmware's
}

# A capture replaces an earlier one whole, or the folder would mix two machines.
remove_rest_of_earlier_capture() {
    local folder=$1 name
    for name in "${capture_files[@]}"; do
        [[ -e $work/after/$folder$name ]] || rm -f -- "$share/$folder$name"
    done
}

collect_shared_files() {
    local disk=disk path
    [[ $medium == fat || $medium == usb ]] || return 0
    [[ $medium == fat && $firmware == edk2 ]] || disk=disk@@1M
    mkdir "$work/after"
    (cd "$work" && LC_ALL=C.UTF-8 MTOOLS_SKIP_CHECK=1 mcopy -s -n -i "$disk" '::/*' after/) ||
        fail "could not read the disk back"
    while IFS= read -rd '' path; do
        is_new "$path" || continue
        install -D -T -m 644 -- "$work/after/$path" "$share/$path" || fail "cannot write to $share"
        # The name alone does not make a capture: --output can take it too.
        if [[ ${path##*/} == machine.txt ]] && grep -q '^# Written by hvprobe' "$work/after/$path"; then
            remove_rest_of_earlier_capture "${path%machine.txt}"
        fi
    done < <(find "$work/after" -type f -printf '%P\0')
}
