#pragma once

#include "base/lazy/pfo-lazy.h"

#include <archive.h>
#include <archive_entry.h>

#define archive_entry_filetype PFO_LAZY ("libarchive", archive_entry_filetype)
#define archive_entry_hardlink PFO_LAZY ("libarchive", archive_entry_hardlink)
#define archive_entry_pathname PFO_LAZY ("libarchive", archive_entry_pathname)
#define archive_error_string PFO_LAZY ("libarchive", archive_error_string)
#define archive_read_append_filter PFO_LAZY ("libarchive", archive_read_append_filter)
#define archive_read_data PFO_LAZY ("libarchive", archive_read_data)
#define archive_read_data_block PFO_LAZY ("libarchive", archive_read_data_block)
#define archive_read_free PFO_LAZY ("libarchive", archive_read_free)
#define archive_read_new PFO_LAZY ("libarchive", archive_read_new)
#define archive_read_next_header PFO_LAZY ("libarchive", archive_read_next_header)
#define archive_read_open PFO_LAZY ("libarchive", archive_read_open)
#define archive_read_support_format_empty PFO_LAZY ("libarchive", archive_read_support_format_empty)
#define archive_read_support_format_raw PFO_LAZY ("libarchive", archive_read_support_format_raw)
#define archive_read_support_format_tar PFO_LAZY ("libarchive", archive_read_support_format_tar)
#define archive_read_support_format_zip_streamable PFO_LAZY ("libarchive", archive_read_support_format_zip_streamable)
