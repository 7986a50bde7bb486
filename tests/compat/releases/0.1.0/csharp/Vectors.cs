using System;

namespace Talus
{
    public partial struct Vec3
    {
        public static Vec3 Zero => default;

        public static Vec3 One => new Vec3(1, 1, 1);

        public static Vec3 Up => new Vec3(0, 1, 0);

        public readonly float Length => MathF.Sqrt(Dot(this, this));

        public static float Dot(Vec3 a, Vec3 b) => a.X * b.X + a.Y * b.Y + a.Z * b.Z;

        public static Vec3 Cross(Vec3 a, Vec3 b) =>
            new Vec3(a.Y * b.Z - a.Z * b.Y, a.Z * b.X - a.X * b.Z, a.X * b.Y - a.Y * b.X);

        public static Vec3 operator +(Vec3 a, Vec3 b) => new Vec3(a.X + b.X, a.Y + b.Y, a.Z + b.Z);

        public static Vec3 operator -(Vec3 a, Vec3 b) => new Vec3(a.X - b.X, a.Y - b.Y, a.Z - b.Z);

        public static Vec3 operator -(Vec3 a) => new Vec3(-a.X, -a.Y, -a.Z);

        public static Vec3 operator *(Vec3 a, float scale) => new Vec3(a.X * scale, a.Y * scale, a.Z * scale);

        public override readonly string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    public partial struct Position
    {
        public static Position operator +(Position point, Vec3 offset) =>
            new Position(point.X + offset.X, point.Y + offset.Y, point.Z + offset.Z);

        public static Vec3 operator -(Position to, Position from) =>
            new Vec3((float)(to.X - from.X), (float)(to.Y - from.Y), (float)(to.Z - from.Z));

        public override readonly string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    public partial struct Quat
    {
        /// <summary>No rotation. The default value, all zeros, is not a rotation.</summary>
        public static Quat Identity => new Quat(0, 0, 0, 1);

        /// <summary>Turns a vector.</summary>
        public static Vec3 operator *(Quat rotation, Vec3 vector)
        {
            var axis = new Vec3(rotation.X, rotation.Y, rotation.Z);
            var twice = Vec3.Cross(axis, vector) * 2;
            return vector + twice * rotation.W + Vec3.Cross(axis, twice);
        }

        public override readonly string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z}, {W})");
    }

    public partial struct Pose
    {
        /// <summary>At the origin, and not turned.</summary>
        public static Pose Identity => At(0, 0, 0);

        /// <summary>At a point, and not turned.</summary>
        public static Pose At(double x, double y, double z) => new Pose(new Position(x, y, z), Quat.Identity);

        public override readonly string ToString() => $"{Position} turned by {Rotation}";
    }
}
