// A stand-in for the few Unreal types that docs/unreal.md uses, written from Unreal's API reference.
// Its arithmetic is GLM's.
#pragma once

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/quaternion.hpp>

struct FMath {
  static double DegreesToRadians(double degrees) { return glm::radians(degrees); }
};

struct FVector {
  static const FVector UpVector;

  FVector(double x, double y, double z) : value(x, y, z) {}
  explicit FVector(const glm::dvec3& vector) : value(vector) {}

  FVector operator-(const FVector& other) const { return FVector(value - other.value); }

  glm::dvec3 value;
};

inline const FVector FVector::UpVector(0, 0, 1);

struct FQuat {
  FQuat() = default;
  FQuat(double x, double y, double z, double w) : value(w, x, y, z) {}
  FQuat(const FVector& axis, double radians) : value(glm::angleAxis(radians, axis.value)) {}
  explicit FQuat(const glm::dquat& rotation) : value(rotation) {}

  static FQuat FindBetweenVectors(const FVector& from, const FVector& to) {
    return FQuat(glm::rotation(glm::normalize(from.value), glm::normalize(to.value)));
  }

  /// `a * b` turns by b and then by a.
  FQuat operator*(const FQuat& first) const { return FQuat(value * first.value); }
  FQuat Inverse() const { return FQuat(glm::conjugate(value)); }
  FVector RotateVector(const FVector& vector) const { return FVector(value * vector.value); }

  glm::dquat value{};
};

class FTransform {
 public:
  FTransform(const FQuat& rotation, const FVector& location) : rotation_(rotation), location_(location) {}

  /// `a * b` applies a and then b, which is the other way round from quaternions.
  FTransform operator*(const FTransform& parent) const {
    return {parent.rotation_ * rotation_, FVector(parent.location_.value + parent.rotation_.value * location_.value)};
  }

  FQuat GetRotation() const { return rotation_; }
  FVector GetLocation() const { return location_; }

 private:
  FQuat rotation_;
  FVector location_;
};
