# GCC's AddressSanitizer does not instrument NEON's multi-register loads and stores. This header
# redefines each as a macro that first checks its address range.
checked_intrinsics = configuration_data()
foreach type : ['u8', 's8', 'u16', 's16', 'u32', 's32', 'f32', 'u64', 's64']
  foreach width, vector_bytes : {'': 8, 'q': 16}
    foreach count : [2, 3, 4]
      foreach pattern : ['@0@@1@_@2@', '1@1@_@2@_x@0@']
        suffix = pattern.format(count, width, type)
        bytes = count * vector_bytes
        checked_intrinsics.set(f'vld@suffix@(address)', f'vld@suffix@(check_load(address, @bytes@))')
        checked_intrinsics.set(f'vst@suffix@(address, ...)',
                               f'vst@suffix@(check_store(address, @bytes@), __VA_ARGS__)')
      endforeach
    endforeach
  endforeach
endforeach
configure_file(output: 'checked_intrinsics.h', configuration: checked_intrinsics)

kernel_args = ['-include', meson.current_source_dir() / 'check_access.h',
               '-include', meson.current_build_dir() / 'checked_intrinsics.h']
# These checks are slow to compile in unrolled loops, and AddressSanitizer or a segmentation fault
# catches the accesses that they would. GCC 12's object-size also rejects valid array indices.
kernel_args += ['-fno-sanitize=object-size,null,pointer-overflow',
                '-fno-sanitize-address-use-after-scope']
