using UnityEngine;

// Unity's worlds are left-handed, so every coordinate passes unchanged.
namespace Talus
{
    public partial struct Vec3
    {
        public static implicit operator Vec3(Vector3 v) => new Vec3(v.x, v.y, v.z);

        public static implicit operator Vector3(Vec3 v) => new Vector3(v.X, v.Y, v.Z);
    }

    public partial struct Position
    {
        public static implicit operator Position(Vector3 v) => new Position(v.x, v.y, v.z);

        public static implicit operator Vector3(Position p) => new Vector3((float)p.X, (float)p.Y, (float)p.Z);
    }

    public partial struct Quat
    {
        public static implicit operator Quat(Quaternion q) => new Quat(q.x, q.y, q.z, q.w);

        public static implicit operator Quaternion(Quat q) => new Quaternion(q.X, q.Y, q.Z, q.W);
    }

    public partial struct Pose
    {
        public static implicit operator Pose(UnityEngine.Pose pose) =>
            new Pose(pose.position, pose.rotation.normalized);

        public static implicit operator UnityEngine.Pose(Pose pose) =>
            new UnityEngine.Pose(pose.Position, pose.Rotation);
    }
}
