"""The table of operations: a Python signature for each C function.

A Python parameter supplies the C parameter, or the field of an options struct, that has its name.
The fields that a signature omits become keywords with the library's defaults. A pointer that is not
const is a result, or is updated if the signature names it. `size`, `shape`, `dtype` and `capacity`
describe the results. A keyword hint names a C parameter, and gives
- for an array or a list, its sides or capacity, as C expressions; a side that is an `int`
  parameter outside the signature is taken from the array;
- for an options struct, a prefix for its keywords;
- or after "=", a C expression to pass, in which $name is the index of a Python parameter.
"""
from dataclasses import dataclass


@dataclass
class Operation:
    signature: str
    function: str
    setup: str  # C statements that run before the results are declared
    hints: dict[str, str]


OPERATIONS: list[Operation] = []


def bind(signature: str, function: str = "", setup: str = "", **hints: str) -> None:
    function = "fv_" + (function or signature.split("(")[0])
    OPERATIONS.append(Operation(signature, function, setup, hints))


REFLECT = "border='reflect'"
SAMPLING = "interpolation='bilinear', border='constant'"

# Arithmetic
for name in ("add", "subtract"):
    bind(f"{name}(a, b, *, dtype=None)")
for name in ("absdiff", "minimum", "maximum"):
    bind(f"{name}(a, b)")
for name in ("multiply", "divide"):
    bind(f"{name}(a, b, scale=1, *, dtype=None)")
for name in ("and", "or", "xor"):
    bind(f"bitwise_{name}(a, b)", name)
bind("bitwise_not(src)", "not")
bind("add_weighted(a, b, weight_a, weight_b, offset=0, *, dtype=None)")
bind("convert_absolute(src, scale=1, offset=0)")
bind("normalize_min_max(src, low=0, high=255, *, mask=None, dtype=None)")
bind("compare(a, b, comparison)")
bind("blend(a, b, alpha)")
bind("blend_masked(a, b, weights)")
bind("blend_normalized(a, b, weights_a, weights_b)")
bind("copy_masked(src, mask, dst)")
bind("lookup(src, table)", table="256")
bind("lookup_s16(src, table, offset=0)", table="count")
bind("lookup_channels(src, table)", table="count, channels")
bind("accumulate(src, acc)")
bind("accumulate_squared(src, acc, shift=0)")
bind("accumulate_weighted(src, acc, alpha)")
bind("convert(src, dtype=None, scale=1, offset=0)")
bind("copy(src)")
bind("stream_image(src)")
bind("fill(dst, value)", value="channels")
bind("magnitude(gx, gy, norm='l2')")
bind("phase(gx, gy, range='signed')")
bind("magnitude_phase(gx, gy, norm='l2', range='signed')")
bind("compute_angle(gx, gy, full_turn=360)")
bind("threshold(src, threshold, value=255, mode='binary')")
bind("threshold_otsu(src, value=255, mode='binary')")
bind("threshold_range(src, low, high)", low="channels", high="channels")
bind("adaptive_threshold(src, size=11, offset=2, *, border='replicate')")

# Colour and frames
LIKE_SRC = "dst->format = src->format; dst->matrix = src->matrix; dst->range = src->range; " \
    "dst->siting = src->siting;"
# Without `out`, a YUV result takes what is omitted from `src`.
INHERIT = "if (!call->arguments[$out]) { dst->matrix = dst->matrix ? dst->matrix : src->matrix; " \
    "dst->range = dst->range ? dst->range : src->range; }"
bind("convert_frame(src, format=None, matrix=None, range=None, siting='center')", setup=INHERIT)
bind("stream_frame(src)", setup=LIKE_SRC)
for name in ("rgb_to_gray", "rgb_to_hsv"):
    bind(f"{name}(src, format='rgb')")
bind("hsv_to_rgb(hsv, format='rgb')")
bind("apply_color_matrix(src, matrix, offsets=None)")
bind("split_channels(src)", planes="src->channels")
bind("merge_channels(planes)", planes="count")
bind("extract_channel(src, channel)")
bind("premultiply_alpha(src)")
bind("unpremultiply_alpha(src)")
bind("composite_overlay(overlay, dst, x=0, y=0, mode='straight')")
bind("demosaic(src, order, format='rgb')")
RAW = {"curve": "curve_size"}
bind("develop_raw(src, order=None, bits=8, format='rgb', *, dtype=None)", statistics="=NULL", **RAW)
bind("develop_raw_with_statistics(src, order=None, bits=8, format='rgb', *, dtype=None)",
     "develop_raw", **RAW)
bind("develop_raw_frame(src, order=None, bits=8, format=None, yuv_matrix=None, range=None)",
     statistics="=NULL", **RAW)

# Filters
bind(f"gaussian(src, size=0, sigma=0, {REFLECT})")
bind(f"gaussian_xy(src, size, sigma_x=0, sigma_y=0, {REFLECT})")
bind("get_gaussian_taps(size, sigma=0)", taps="size")
bind(f"box(src, size, {REFLECT})")
WIDE = "if (size == 7 && !call->arguments[$out] && !{0}->type) {1} = FV_S32;"
bind(f"sobel(src, size=3, {REFLECT}, *, dtype=None)",
     setup=WIDE.format("gx", "gx->type = gy->type"))
bind(f"laplacian(src, size=1, {REFLECT}, *, dtype=None)", setup=WIDE.format("dst", "dst->type"))
for name in ("scharr", "central_difference"):
    bind(f"{name}(src, {REFLECT}, *, dtype=None)")
bind(f"convolve(src, taps, divisor=1, {REFLECT}, *, dtype=None)", taps="height, width")
bind(f"convolve_float(src, taps, {REFLECT}, *, dtype=None)", taps="height, width")
bind(f"convolve_separable(src, taps_x, taps_y, divisor=1, {REFLECT}, *, dtype=None)",
     taps_x="width", taps_y="height")
bind(f"convolve_separable_float(src, taps_x, taps_y, {REFLECT}, *, dtype=None)",
     taps_x="width", taps_y="height")
bind(f"differentiate(src, order_x, order_y, size=3, *, {REFLECT}, dtype=None)")
bind(f"compute_scaled_laplacian(src, size=1, scale=1, offset=0, {REFLECT}, *, dtype=None)")
bind(f"bilateral(src, diameter, sigma_color, sigma_space, {REFLECT})")
for name in ("dilate", "erode", "open", "close", "median_under"):
    bind(f"{name}(src, kernel=3, shape='rectangle', border='replicate')")
bind("apply_morphology(src, operation, kernel=3, shape='rectangle', iterations=1, "
     "border='replicate')")
bind("median(src, size=3, border='replicate')")
bind("suppress_non_maxima(src, border='replicate')")

# Geometry
bind("resize(src, size=None, interpolation='bilinear')", "resize_with_options")
bind("resize_frame(src, size=None, interpolation='bilinear')", setup=LIKE_SRC)
bind("flip(src, mode)")
bind("transpose(src)")
bind("rotate(src, degrees)")
bind("pad(src, padding, border='constant')")
bind(f"remap(src, map_x, map_y=None, {SAMPLING})")
bind(f"remap_fixed(src, pixels, fractions=None, {SAMPLING})")
for name in ("affine", "perspective"):
    bind(f"warp_{name}(src, matrix, size=None, {SAMPLING})")
    bind(f"invert_{name}(matrix)")
    bind(f"compose_{name}(first, second)")
    bind(f"{name}_from_points(src_points, dst_points)")
bind("perspective_from_affine(affine)")
bind("affine_from_rotation(center_x, center_y, degrees, scale=1)")
bind(f"pyramid_down(src, {REFLECT})")
bind(f"pyramid_up(src, size=None, {REFLECT})")
bind("pyramid_up_asymmetric(src, size=None)")
LEVELS = "fv_wrap_pyramid(NULL, src, {}, read_int(call, $levels, 0), {}, 0)"
bind(f"gaussian_pyramid(src, levels: int, {REFLECT})", pyramid=LEVELS.format("FV_U8", 2))
bind(f"laplacian_pyramid(src, levels: int, {REFLECT})", pyramid=LEVELS.format("FV_S16", 2))
bind(f"resized_pyramid(src, levels: int, ratio: float, {REFLECT})",
     pyramid=LEVELS.format("FV_U8", "read_double(call, $ratio, 0)"))
bind(f"collapse_pyramid(pyramid, {REFLECT})")

# Maps
bind("map_from_images(map_x, map_y=None)")
bind("map_from_fixed(pixels, fractions=None)")
bind("map_from_matrix(matrix, size)")
bind("map_from_mesh(mesh, cell_width, cell_height, size)")
bind("map_from_calibration(calibration, size)")
bind("map_compose(first, homography, size)")
bind("map_fill(source)")
bind(f"map_prepare(source, src, {SAMPLING})")
bind(f"map_prepare_frame(source, src, {SAMPLING})")
bind("remap_prepared(src, map)")
bind("remap_prepared_frame(src, map)", setup=LIKE_SRC)
bind("undistort_points(points, calibration)", points="count, 2", undistorted="count, 2")
bind("distort_points(points, calibration)", points="count, 2", distorted="count, 2")
bind("transform_points(points, matrix)", points="count, 2", transformed="count, 2",
     src_stride_bytes="=sizeof(fv_point)", dst_stride_bytes="=sizeof(fv_point)")
bind("compute_new_camera(calibration, size, new_size, alpha=0)")

# Statistics
bind("sum(src, mask=None)", sums="src->channels")
bind("mean_stddev(src, mask=None)", means="src->channels", stddevs="src->channels")
bind("count_nonzero(src)")
bind("min_max(src, mask=None)")
bind("integral(src, *, dtype=None)", squares="=NULL")
bind("integral_with_squares(src, *, dtype=None)", "integral")
bind("histogram(src, count=256, low=0, high=256, mask=None)", counts="bins.count")
JOINT = {"counts": "bins.rows.count, bins.columns.count"}
bind("compute_joint_histogram(src, bins, mask=None)", **JOINT)
bind("back_project(src, counts, bins, scale=1)", **JOINT)
bind("percentile(counts, percent)", counts="bin_count")
bind("otsu(counts)", counts="bin_count")
bind("equalize(src)")
bind("clahe(src, clip=40, tiles_x=8, tiles_y=8)")

# Analysis
bind("canny(src, low, high, size=3, norm='l1')")
bind("connected_components(src, connectivity=8, *, capacity=None)")
bind("list_components(src, connectivity=8, *, capacity=None)", "connected_components",
     labels="=NULL")
bind("detect_motion(frame, background, threshold, alpha, ignore=None)")
bind("subtract_background(frame, model)")
bind("hough_lines(edges, min_votes=80, *, capacity=None)")
bind("hough_segments(edges, min_votes=80, min_length=30, max_gap=10, *, capacity=None)")
bind("match_template(src, pattern, method='zncc')")
bind("find_template(src, pattern, method='zncc')")

# Contours and polygons
bind("trace_contours(src, mode='external', selection='corners', *, capacity=None, "
     "point_capacity: int = None)", "find_contours",
     points="read_int(call, $point_capacity, INT_MIN)")
for name in ("polygon_area", "polygon_bounds", "polygon_is_convex", "polygon_moments",
             "convex_hull", "min_area_rect", "enclosing_circle"):
    bind(f"{name}(polygon)", hull="polygon.count")
bind("polygon_perimeter(polygon, is_closed=True)")
bind("polygon_signed_distance(polygon, point)")
bind("simplify_polygon(polygon, tolerance, is_closed=True)", simplified="polygon.count")
bind("rotated_rect_corners(rect)")
bind("image_moments(src, is_binary=False)")

# Drawing
PEN = "color=None, thickness=1"
for name in ("rect", "circle", "ellipse"):
    bind(f"draw_{name}(canvas, {name}, {PEN})")
bind(f"draw_line(canvas, start, end, {PEN})")
bind(f"draw_polygon(canvas, polygon, {PEN}, is_closed=True)")
bind(f"draw_keypoints(canvas, keypoints, {PEN}, radius=3)")
bind(f"draw_contours(canvas, contours, points, {PEN}, index=-1)")
bind("draw_mask(canvas, mask, color=None)")
bind("draw_text(canvas, text, origin, color=None, scale=1)")
bind("measure_text(text, origin, scale=1)")
bind("draw_boxes(canvas, boxes, names: Sequence[str] = None)",
     names="=read_names(call, $names, &style.name_count)", name_count="=style.name_count")

# Detectors' outputs
bind("decode_boxes(src, threshold, capacity=1024)")
bind("suppress_boxes(boxes, overlap=0.5, per_class=True)")
bind("transform_boxes(boxes, transform)", transform="1")
bind("argmax_classes(src, layout='nchw', *, dtype=None)")
bind("decode_masks(src, prototypes, boxes, transform, size=None)", transform="1",
     format="prototype_")

# Features
CORNERNESS = "measure='shi-tomasi', block=3, size=3, k=0.04"
bind(f"corner_response(src, {CORNERNESS}, {REFLECT})")
bind(f"good_features(src, count=0, quality=0.01, spacing=10, *, mask=None, {CORNERNESS}, "
     "capacity=None)")
bind("refine_corners(src, corners, radius=5)")
bind("fast(src, threshold=10, suppression='suppress-ties', *, mask=None, capacity=None)",
     "find_fast_corners")
bind("fast_grid(src, threshold=20, *, mask=None, capacity=None)")
PATTERN = "read_orb_pattern(call, $pattern)"
bind("orb(src, capacity=500, *, mask=None, pattern: OrbPattern = 'opencv')",
     level_counts="=NULL", pattern="=" + PATTERN)
bind("find_orb_features(src, capacity=500, *, mask=None, pattern: OrbPattern = 'opencv')",
     levels="keypoints->capacity", pattern="=" + PATTERN,
     setup="if (!call->has_failed && !call->recording) call->results[2].view = keypoints;")
bind("orb_orient(src, keypoints)")
bind("orb_describe(src, keypoints, pattern: OrbPattern = 'opencv')",
     descriptors="keypoints->capacity", pattern="=" + PATTERN)
bind("match_hamming(queries, candidates)", matches="queries->capacity")
NEAREST = "get_match_capacity(queries->capacity, options.count)"
bind("match_nearest(queries, candidates, count=2, *, mask=None)", matches=NEAREST)
bind("match_nearby(queries, predictions, candidates, positions, radius, count=2)", matches=NEAREST)
for name in ("track_points", "track_pyramids"):
    bind(f"{name}(previous, next, points, *, guesses: ArrayLike = None)", tracks="points->capacity",
         use_guesses="=call->arguments[$guesses] != NULL",
         setup="read_guesses(call, $guesses, tracks);")
bind("hog_gradients(src, range='unsigned')")
bind("hog_cells(magnitude, phase)")
bind("hog_blocks(cells)")
bind("hog(src)")
bind("hog_detect(src, weights, bias=0, *, capacity=None)")

# Stereo
for name in ("stereo_bm", "stereo_sgm"):
    bind(f"{name}(left, right, disparity_count=64)")
bind("filter_speckles(src, invalid_value, max_area, max_difference)")
bind("disparity_to_depth(disparity, focal_baseline, min_disparity=0, *, dtype=None)")
bind("disparity_to_points(disparity, q, min_disparity=0)")
bind("reproject_disparity(disparity, q)")
bind("stereo_rectify(left, right, rotation, translation, size)")

# Tensors
bind("frame_to_tensor(src, shape=None, dtype=None)")
bind("regions_to_tensor(src, regions, shape=None, dtype=None)", regions="count", transforms="count")
bind("convert_tensor(src, dtype=None, scale=1, offset=0)")
bind("quantize(src, dtype=None, scale=1, zero_point=0)")
bind("quantize_rounded(src, dtype=None, scale=1, zero_point=0, rounding='to-even')")
bind("dequantize(src, scale=1, zero_point=0, *, dtype=None)")
bind("permute(src, order)", order="src->rank")
bind("pad_tensor(src, before, after, border='constant')", before="src->rank", after="src->rank")
bind("copy_tensor(src)")
bind("fill_tensor(dst, value)")
