using System;
using System.Collections.Generic;
using UnityEngine;
using UnityPose = UnityEngine.Pose;

namespace Talus.Unity
{
    /// <summary>
    /// Joins the body at or above it to another, or to the world, where they stand when it is enabled. Its
    /// axes measure its own body against the other.
    /// </summary>
    [AddComponentMenu("Talus/Joint")]
    public sealed class TalusJoint : TalusComponent
    {
        [Tooltip("What it leaves free. Limits and Motors changes any axis of any kind.")]
        public JointKind kind = JointKind.Fixed;

        [Tooltip("A body, character or destructible. With none, it is joined to the world.")]
        public TalusActor connectedBody;

        [Tooltip("Whether the two still collide with each other.")]
        public bool collide;

        [Section(Section.Frames), Tooltip("Where it is, in local space.")]
        public Vector3 anchor;

        [Tooltip("The joint's X in local space: a hinge turns about it, and a slider moves along it.")]
        public Vector3 axis = Vector3.right;

        [Tooltip("Toward the joint's Y, in local space.")]
        public Vector3 secondaryAxis = Vector3.up;

        [Tooltip("Puts the other end where the anchor is. Turn it off for a rod, rope or spring.")]
        public bool matchAnchors = true;

        [Tooltip("The other end, in the connected body's local space, or else in world space.")]
        [ShowWhen(nameof(matchAnchors), false)]
        public Vector3 connectedAnchor;

        [Section(Section.LimitsAndMotors), Tooltip("Each takes the place of what the kind says of its axis.")]
        public List<JointAxisSettings> axes = new List<JointAxisSettings>();

        [Tooltip("Turns it toward a whole rotation."), ShowWhen(nameof(kind), JointKind.Ball, JointKind.SixDof)]
        public JointDriveSettings drive = new JointDriveSettings();

        [Section(Section.Breaking), Tooltip("Newtons above which it breaks. 0 is never."), Min(0)]
        public float breakForce;

        [Tooltip("N·m above which it breaks. 0 is never."), Min(0)]
        public float breakTorque;

        private readonly JointAxisDef[] axesOfKind = new JointAxisDef[Constants.JointAxisCount];

        // Unity keeps these through a domain reload, so that the joint's zero stays where it was.
        private UnityPose keptFrame;
        private bool hasKeptFrame;
        private bool isBroken;
        private bool wasConnected;

        private Joint joint;
        private object madeFrom;

        /// <summary>It broke, and holds nothing until it is repaired.</summary>
        public event TalusEventHandler Broke;

        /// <summary>The library's joint, for its loads and for motors that change in every step.</summary>
        public Joint Native
        {
            get
            {
                Require();
                return joint;
            }
        }

        public bool IsBroken => isBroken;

        internal override bool IsMade => !joint.Id.IsNull;

        /// <summary>The frame on its own body, in world space.</summary>
        internal UnityPose Frame
        {
            get
            {
                var z = Vector3.Cross(axis, secondaryAxis);
                var turn = z == Vector3.zero ? Quaternion.FromToRotation(Vector3.right, axis)
                    : Quaternion.LookRotation(z, Vector3.Cross(z, axis));
                return new UnityPose(transform.TransformPoint(anchor), transform.rotation * turn);
            }
        }

        /// <summary>The other end, in world space.</summary>
        internal Vector3 ConnectedPoint =>
            matchAnchors ? Frame.position
            : connectedBody != null ? connectedBody.transform.TransformPoint(connectedAnchor) : connectedAnchor;

        /// <summary>Makes a broken joint hold again.</summary>
        public void Repair()
        {
            isBroken = false;
            MarkStale();
            Native.Repair();
        }

        internal void Raise(in TalusEvent e)
        {
            isBroken = true;
            EventRouter.Call(Broke, e, this);
        }

        private protected override void Push(World world)
        {
            var own = GetComponentInParent<TalusActor>();
            if (own == null) throw new InvalidOperationException("there is no body at or above it");
            var isAnchored = connectedBody == null;
            var hasEnds = Needs(own) & (isAnchored || Needs(connectedBody));
            // A joint to a body that has been destroyed must not become one to the world.
            var lostEnd = isAnchored && wasConnected && connectedBody is not null;
            var from = (kind, own, connectedBody, anchor, axis, secondaryAxis, matchAnchors, connectedAnchor);
            if (IsMade && !(hasEnds && !lostEnd && joint.Exists && from.Equals(madeFrom))) Destroy();
            if (!hasEnds || lostEnd || (isBroken && !IsMade)) return;

            var def = IsMade ? joint.GetDef() : Ends(own, isAnchored);
            def.Collide = collide;
            def.BreakForce = breakForce;
            def.BreakTorque = breakTorque;
            if (IsMade)
            {
                joint.SetDef(def);
            }
            else
            {
                (joint, madeFrom, wasConnected) = (world.CreateJoint(def), from, !isAnchored);
                for (var at = 0; at < axesOfKind.Length; at++) axesOfKind[at] = joint.GetAxis((JointAxis)at);
            }
            for (var at = 0; at < axesOfKind.Length; at++)
            {
                var given = axes.FindLast(entry => entry.axis == (JointAxis)at);
                joint.SetAxis((JointAxis)at, given?.ToDef() ?? axesOfKind[at]);
            }
            joint.SetDrive(kind is JointKind.Ball or JointKind.SixDof ? drive.ToDef() : JointDrive.Defaults());
        }

        private protected override void Remove()
        {
            hasKeptFrame = Lifetime.IsReloading;
            isBroken &= Lifetime.IsReloading;
            Destroy();
        }

        // A body is drawn up to a step behind where it is, and a piece is not at its destructible's origin.
        private static UnityPose OnBody(TalusActor actor, UnityPose frame) =>
            frame.In(actor is TalusBody or TalusCharacter ? actor.transform.GetPose() : actor.MainBody.GetState().Pose);

        private JointDef Ends(TalusActor own, bool isAnchored)
        {
            var there = new UnityPose(ConnectedPoint, Frame.rotation);
            if (!hasKeptFrame) keptFrame = isAnchored ? there : OnBody(connectedBody, there);
            hasKeptFrame = false;
            var def = JointDef.Defaults();
            def.Kind = kind;
            def.UserData = Id;
            def.Body = isAnchored ? default : connectedBody.MainBody.Id;
            def.Frame = keptFrame;
            def.OtherBody = own.MainBody.Id;
            def.OtherFrame = OnBody(own, Frame);
            return def;
        }

        private void Destroy()
        {
            if (joint.Exists) joint.Destroy();
            joint = default;
        }
    }
}
