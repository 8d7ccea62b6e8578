#pragma once

#include <string_view>

namespace riada {

/// How an OBJ file ends. It has no counts to go by, but programs end every line that they write.
enum class ObjEnding {
  whole,    ///< As far as can be told.
  suspect,  ///< Within a line, and with vertices that no face uses. Holes would give it away.
  cut       ///< Within a face, or within a part that has vertices and no face yet.
};

ObjEnding ending_of_obj(std::string_view text);

}  // namespace riada
